(* One range may cover every INTEGER. *)
MODULE WholeRange;
  IMPORT Show;
  CONST Least = 80000000H;
  VAR i: INTEGER;
BEGIN
  i := -5;
  CASE i OF
    Least .. 7FFFFFFFH: Show.Int(i)  (* prints -5 *)
  END
END WholeRange.
