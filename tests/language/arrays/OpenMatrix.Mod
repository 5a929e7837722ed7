(* An open array may have two dimensions. *)
MODULE OpenMatrix;
  IMPORT Show;
  VAR grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Number(VAR matrix: ARRAY OF ARRAY OF INTEGER);
    VAR i, j: INTEGER;
  BEGIN
    FOR i := 0 TO LEN(matrix) - 1 DO
      FOR j := 0 TO LEN(matrix[i]) - 1 DO
        matrix[i, j] := 10 * i + j
      END
    END
  END Number;

BEGIN
  Number(grid);
  Show.Int(grid[0, 2]);  (* prints 2 *)
  Show.Int(grid[1, 0]);  (* prints 10 *)
  Show.Int(grid[1, 2])  (* prints 12 *)
END OpenMatrix.
