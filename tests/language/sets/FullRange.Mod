(* A computed range can hold every element. *)
MODULE FullRange;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 0;
  j := 31;
  Show.Bool({i .. j} = -{});  (* prints TRUE *)
  Show.Set({j .. j});  (* prints {31} *)
  Show.Set({i .. i})  (* prints {0} *)
END FullRange.
