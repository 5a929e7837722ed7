(* A row is a variable. *)
MODULE RowAssignment;
  IMPORT Show;
  VAR
    i: INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;
BEGIN
  grid[0, 0] := 1;
  grid[0, 2] := 3;
  i := 1;
  grid[i] := grid[i - 1];
  Show.Int(grid[1, 0]);  (* prints 1 *)
  Show.Int(grid[1, 2])  (* prints 3 *)
END RowAssignment.
