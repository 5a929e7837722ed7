(* Each activation has its own variables. *)
MODULE Recursion;
  IMPORT Show;

  PROCEDURE Fibonacci(n: INTEGER): INTEGER;
  BEGIN
    IF n > 1 THEN
      n := Fibonacci(n - 1) + Fibonacci(n - 2)
    END
    RETURN n
  END Fibonacci;

BEGIN
  Show.Int(Fibonacci(15))  (* prints 610 *)
END Recursion.
