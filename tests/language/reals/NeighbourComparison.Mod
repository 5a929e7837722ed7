(* REALs that differ in their last bit are different. *)
MODULE NeighbourComparison;
  IMPORT Show;
  VAR x, y: REAL;
BEGIN
  x := 3F800000R;
  y := 3F800001R;
  Show.Bool(x < y);  (* prints TRUE *)
  Show.Bool(x = y)  (* prints FALSE *)
END NeighbourComparison.
