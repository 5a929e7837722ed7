(* The target of an array assignment is found first. *)
MODULE ArrayTargetFirst;
  IMPORT Show;
  VAR
    n: INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Next(): INTEGER;
  BEGIN
    INC(n)
    RETURN n
  END Next;

BEGIN
  grid[0, 0] := 1;
  grid[1, 0] := 2;
  n := -1;
  grid[Next()] := grid[Next()];
  Show.Int(grid[0, 0])  (* prints 2 *)
END ArrayTargetFirst.
