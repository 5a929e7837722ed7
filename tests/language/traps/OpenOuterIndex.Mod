(* The first open dimension is checked too. *)
MODULE OpenOuterIndex;
  VAR
    n: INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Get(matrix: ARRAY OF ARRAY OF INTEGER; i, j: INTEGER): INTEGER;
    RETURN matrix[i, j]  (* trap 1 *)
  END Get;

BEGIN
  n := Get(grid, 2, 0)
END OpenOuterIndex.
