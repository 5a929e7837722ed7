(** A command that takes turns with a coroutine. *)
MODULE Turns;
  IMPORT SYSTEM;
  VAR
    main, worker, sum: INTEGER;
    entry: PROCEDURE;

  (* Goes on with the stack at to, and first runs the entry there if one is set. *)
  PROCEDURE Switch(VAR from: INTEGER; to: INTEGER);
  BEGIN
    from := SYSTEM.REG(14);
    SYSTEM.LDREG(14, to);
    IF entry # NIL THEN entry END
  END Switch;

  PROCEDURE Step;
    VAR i: INTEGER;
  BEGIN
    Switch(worker, main);
    FOR i := 1 TO 100 DO INC(sum, i) END
  END Step;

  PROCEDURE Work;
  BEGIN
    entry := NIL;
    REPEAT Step UNTIL FALSE
  END Work;

  PROCEDURE Go*;
    VAR round: INTEGER;
  BEGIN
    entry := Work;
    Switch(main, SYSTEM.REG(14) - 2000);
    FOR round := 1 TO 10 DO Switch(main, worker) END
  END Go;

END Turns.
