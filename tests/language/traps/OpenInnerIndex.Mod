(* Each open dimension is checked against its own length. *)
MODULE OpenInnerIndex;
  IMPORT Show;
  VAR
    n: INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Get(matrix: ARRAY OF ARRAY OF INTEGER; i, j: INTEGER): INTEGER;
    RETURN matrix[i, j]  (* trap 1 *)
  END Get;

BEGIN
  grid[1, 2] := 6;
  Show.Int(Get(grid, 1, 2));  (* prints 6 *)
  n := Get(grid, 0, 3)
END OpenInnerIndex.
