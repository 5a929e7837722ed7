MODULE Maths;
  TYPE Function* = PROCEDURE (n: INTEGER): INTEGER;
  VAR chosen*: Function;

  PROCEDURE Double*(n: INTEGER): INTEGER;
    RETURN 2 * n
  END Double;

  PROCEDURE Apply*(function: Function; n: INTEGER): INTEGER;
    RETURN function(n)
  END Apply;

BEGIN
  chosen := Double
END Maths.
