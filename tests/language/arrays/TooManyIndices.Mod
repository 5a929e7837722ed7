(* Each index takes one dimension. *)
MODULE TooManyIndices;
  VAR grid: ARRAY 2, 3 OF INTEGER;
BEGIN
  grid[0, 0, 0] := 0  (* error too many *)
END TooManyIndices.
