(* Earlier arguments survive the calls in later ones. *)
MODULE CallsAsArguments;
  IMPORT Show;

  PROCEDURE Digits(a, b, c: INTEGER): INTEGER;
    RETURN 100 * a + 10 * b + c
  END Digits;

BEGIN
  Show.Int(Digits(1, Digits(0, 0, 2), Digits(0, 0, Digits(0, 0, 3))))  (* prints 123 *)
END CallsAsArguments.
