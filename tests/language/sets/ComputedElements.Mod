(* Elements and bounds may be variables. *)
MODULE ComputedElements;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 2;
  j := 5;
  Show.Set({i});  (* prints {2} *)
  Show.Set({i .. j});  (* prints {2 3 4 5} *)
  Show.Set({0 .. i});  (* prints {0 1 2} *)
  Show.Set({j + 24 .. 31});  (* prints {29 30 31} *)
  Show.Set({0, i, j .. j + 1, 9})  (* prints {0 2 5 6 9} *)
END ComputedElements.
