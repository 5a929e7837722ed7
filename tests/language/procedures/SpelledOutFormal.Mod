(* A parameter list may spell out a procedure type. *)
MODULE SpelledOutFormal;
  IMPORT Show;

  PROCEDURE Twice(step: PROCEDURE (n: INTEGER): INTEGER; n: INTEGER): INTEGER;
    RETURN step(step(n))
  END Twice;

  PROCEDURE Triple(n: INTEGER): INTEGER;
    RETURN 3 * n
  END Triple;

BEGIN
  Show.Int(Twice(Triple, 2))  (* prints 18 *)
END SpelledOutFormal.
