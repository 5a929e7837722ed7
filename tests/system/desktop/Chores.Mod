(** Tasks that count their calls, and a viewer that prints the codes of its keys. *)
MODULE Chores;
  IMPORT Input, Oberon, Canvases, Out;

  VAR quick, slow, faulty: INTEGER;

  PROCEDURE Quick;
  BEGIN
    INC(quick)
  END Quick;

  (* It keeps the other task waiting. *)
  PROCEDURE Slow;
    VAR start: INTEGER;
  BEGIN
    INC(slow);
    start := Input.Time();
    REPEAT UNTIL Input.Time() - start >= 7
  END Slow;

  PROCEDURE Faulty;
  BEGIN
    INC(faulty);
    ASSERT(FALSE)
  END Faulty;

  PROCEDURE Start*;
  BEGIN
    Oberon.Install(Oberon.NewTask(Quick, 10));
    Oberon.Install(Oberon.NewTask(Slow, 33))
  END Start;

  PROCEDURE StartFaulty*;
  BEGIN
    Oberon.Install(Oberon.NewTask(Faulty, 0))
  END StartFaulty;

  PROCEDURE Report*;
  BEGIN
    Out.Int(quick, 0);
    Out.Int(slow, 5);
    Out.Int(faulty, 5)
  END Report;

  PROCEDURE PrintKey(ch: CHAR);
  BEGIN
    Out.Int(ORD(ch), 0);
    IF Input.Shift IN Input.Modifiers() THEN Out.Char("s") END;
    IF Input.Ctrl IN Input.Modifiers() THEN Out.Char("c") END;
    Out.Char(" ")
  END PrintKey;

  PROCEDURE Listen*;
    VAR canvas: Canvases.Canvas;
  BEGIN
    NEW(canvas);
    canvas.key := PrintKey;
    Canvases.Open(canvas, "Keys", "")
  END Listen;

END Chores.
