(* A row of an open matrix can be assigned. *)
MODULE OpenRowAssignment;
  IMPORT Show;
  VAR grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Repeat(VAR matrix: ARRAY OF ARRAY OF INTEGER);
  BEGIN
    matrix[1] := matrix[0]
  END Repeat;

BEGIN
  grid[0, 2] := 5;
  Repeat(grid);
  Show.Int(grid[1, 2])  (* prints 5 *)
END OpenRowAssignment.
