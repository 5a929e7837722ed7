(* Many arguments work through a variable and in recursion. *)
MODULE ManyArgumentsIndirect;
  IMPORT Show;
  VAR turn: PROCEDURE (n, a, b, c, d, e, f, g, h, i, j, k, l: INTEGER): INTEGER;

  PROCEDURE Turn(n, a, b, c, d, e, f, g, h, i, j, k, l: INTEGER): INTEGER;
  BEGIN
    IF n > 0 THEN
      a := turn(n - 1, l, a, b, c, d, e, f, g, h, i, j, k)
    END
    RETURN a
  END Turn;

BEGIN
  turn := Turn;
  Show.Int(turn(3, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12))  (* prints 10 *)
END ManyArgumentsIndirect.
