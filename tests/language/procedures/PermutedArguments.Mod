(* Parameters can be passed on in another order. *)
MODULE PermutedArguments;
  IMPORT Show;

  PROCEDURE Digits(a, b, c: INTEGER): INTEGER;
    RETURN 100 * a + 10 * b + c
  END Digits;

  PROCEDURE Turned(a, b, c: INTEGER): INTEGER;
    RETURN Digits(c, a, b)
  END Turned;

BEGIN
  Show.Int(Turned(1, 2, 3))  (* prints 312 *)
END PermutedArguments.
