(* An interrupt procedure may compute and call, and the interrupted code does not notice. *)
MODULE Interrupts;
  IMPORT SYSTEM, Show;
  VAR
    ticks, noise, vector: INTEGER;
    i, n: INTEGER;
    ok: BOOLEAN;

  PROCEDURE Stir(a, b, c, d: INTEGER): INTEGER;
    RETURN (a * b + c * d) DIV 7
  END Stir;

  PROCEDURE* Tick;
  BEGIN
    INC(ticks);
    noise := Stir(ticks, 3, 5, Stir(1, 2, 3, ticks))
  END Tick;

BEGIN
  ticks := 0;
  SYSTEM.GET(4, vector);
  SYSTEM.PUT(4, 0E7000000H + (SYSTEM.ADR(Tick) - 8) DIV 4);
  SYSTEM.LDPSR(1);
  i := 0;
  ok := TRUE;
  REPEAT
    INC(i);
    ok := ok & (i DIV 7 * 7 + i MOD 7 = i);
    SYSTEM.GET(SYSTEM.ADR(ticks), n)
  UNTIL n >= 50;
  SYSTEM.LDPSR(0);
  SYSTEM.PUT(4, vector);
  Show.Bool(ok)  (* prints TRUE *)
END Interrupts.
