(* Arguments beyond the eleventh word work, with calls among them. *)
MODULE ManyArguments;
  IMPORT Show;

  PROCEDURE Tail(a, b, c, d, e, f, g, h, i, j, k, l, m, n: INTEGER): INTEGER;
    RETURN a * 10000 + k * 1000 + l * 100 + m * 10 + n
  END Tail;

BEGIN
  Show.Int(Tail(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 3, 4, 5));  (* prints 12345 *)
  Show.Int(Tail(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 3, Tail(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    7), 5))  (* prints 12375 *)
END ManyArguments.
