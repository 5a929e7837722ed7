(* LEN takes one argument. *)
MODULE LenWithDimension;
  VAR
    i: INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;
BEGIN
  i := LEN(grid, 1)  (* error argument *)
END LenWithDimension.
