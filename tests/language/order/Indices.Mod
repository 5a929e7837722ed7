(* Indices are evaluated from left to right. *)
MODULE Indices;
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
  grid[0, 1] := 1;
  grid[1, 0] := 10;
  n := -1;
  Show.Int(grid[Next(), Next()]);  (* prints 1 *)
  n := 0;
  Show.Int(grid[n, Next()])  (* prints 1 *)
END Indices.
