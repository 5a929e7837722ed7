(* A comparison is right although the difference is too large for a REAL. *)
MODULE DistantComparison;
  IMPORT Show;
  VAR x, y: REAL;
BEGIN
  x := 3.0E38;
  y := -3.0E38;
  Show.Bool(x > y);  (* prints TRUE *)
  Show.Bool(y < x);  (* prints TRUE *)
  Show.Bool(x = y)  (* prints FALSE *)
END DistantComparison.
