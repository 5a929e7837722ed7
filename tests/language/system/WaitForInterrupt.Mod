(* A loop that waits sees what an interrupt changes, wherever the handler stands and however it does so. *)
MODULE WaitForInterrupt;
  IMPORT SYSTEM, Show;
  VAR
    clock: POINTER TO RECORD ticks: INTEGER END;
    pending: BOOLEAN;
    vector, idle: INTEGER;

  PROCEDURE Wait;
    VAR start, served, i: INTEGER;
  BEGIN
    start := clock.ticks;
    WHILE clock.ticks < start + 3 DO INC(idle) END;
    WHILE served < 3 DO
      IF pending THEN
        pending := FALSE;
        INC(served)
      END
    END;

    pending := FALSE;
    WHILE ~pending & (i < 1000000) DO INC(i) END;
    Show.Bool(i < 1000000);  (* prints TRUE *)
    start := clock.ticks;
    FOR i := 1 TO 100000 DO INC(idle) END;
    Show.Bool(clock.ticks > start)  (* prints TRUE *)
  END Wait;

  PROCEDURE* Tick;
  BEGIN
    INC(clock.ticks);
    pending := TRUE
  END Tick;

BEGIN
  NEW(clock);
  SYSTEM.GET(4, vector);
  SYSTEM.PUT(4, 0E7000000H + (SYSTEM.ADR(Tick) - 8) DIV 4);
  SYSTEM.LDPSR(1);
  Wait;
  SYSTEM.LDPSR(0);
  SYSTEM.PUT(4, vector)
END WaitForInterrupt.
