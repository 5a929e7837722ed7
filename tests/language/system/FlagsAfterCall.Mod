(* Stock code counts on a clear V flag after a call, even if the callee has overflowed. *)
MODULE FlagsAfterCall;
  IMPORT SYSTEM, Show;
  CONST Overflow = 3;
  VAR next: PROCEDURE (n: INTEGER): INTEGER; n: INTEGER;

  PROCEDURE Exported*(n: INTEGER): INTEGER;
    RETURN n + 1
  END Exported;

  PROCEDURE Private(n: INTEGER): INTEGER;
  BEGIN
    IF n > 0 THEN INC(n) ELSIF n < -5 THEN DEC(n) END
    RETURN n
  END Private;

BEGIN
  next := Exported;
  n := next(7FFFFFFFH);
  Show.Bool(SYSTEM.COND(Overflow));  (* prints FALSE *)
  next := Private;
  n := next(7FFFFFFFH);
  Show.Bool(SYSTEM.COND(Overflow));  (* prints FALSE *)
  n := next(80000000H);
  Show.Bool(SYSTEM.COND(Overflow))  (* prints FALSE *)
END FlagsAfterCall.
