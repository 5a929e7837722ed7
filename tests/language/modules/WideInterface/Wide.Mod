MODULE Wide;

  PROCEDURE Pick*(a, b, c, d, e, f, g, h, i, j: INTEGER; matrix: ARRAY OF ARRAY OF INTEGER; row:
    INTEGER): INTEGER;
    RETURN a + j + matrix[row, LEN(matrix[0]) - 1]
  END Pick;
END Wide.
