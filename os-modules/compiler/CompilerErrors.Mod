(** The compiler's messages. An error is one line of the log: file, line, column and a sentence.

    A position is a byte offset in the source; it becomes a line and a column only when reported. *)
MODULE CompilerErrors;
  IMPORT SYSTEM, Texts, Oberon;

  CONST
    MaxErrors = 25;  (* reported for one module *)
    MaxDetails = 4;

  TYPE
    Job* = PROCEDURE;
    Locator* = PROCEDURE (position: INTEGER; VAR line, column: INTEGER);

  VAR
    count*: INTEGER;  (** The errors of this module so far. *)
    log*: Texts.Writer;

    fileName: ARRAY 40 OF CHAR;
    locate: Locator;
    here: INTEGER;          (* where an error without a position is reported *)
    lastPosition: INTEGER;
    details: ARRAY MaxDetails, 64 OF CHAR;
    detailCount: INTEGER;
    stack: INTEGER;  (* R14 within Attempt *)
    resume: Job;     (* the place in Attempt behind its call *)

  (** Starts on the source called name. *)
  PROCEDURE Open*(name: ARRAY OF CHAR; locator: Locator);
  BEGIN
    fileName := name;
    locate := locator;
    count := 0;
    here := 0;
    lastPosition := -1;
    detailCount := 0
  END Open;

  (** Sets the position of the errors that come through Fail. *)
  PROCEDURE Blame*(position: INTEGER);
  BEGIN
    here := position
  END Blame;

  PROCEDURE Write*(ch: CHAR);
  BEGIN
    Texts.Write(log, ch)
  END Write;

  PROCEDURE WriteString*(text: ARRAY OF CHAR);
  BEGIN
    Texts.WriteString(log, text)
  END WriteString;

  PROCEDURE WriteInt*(number: INTEGER);
  BEGIN
    Texts.WriteInt(log, number, 0)
  END WriteInt;

  (** Ends the line and shows it in the log. *)
  PROCEDURE WriteLn*;
  BEGIN
    Texts.WriteLn(log);
    Texts.Append(Oberon.Log, log.buf)
  END WriteLn;

  PROCEDURE Run(job: Job);
  BEGIN
    resume := SYSTEM.VAL(Job, SYSTEM.REG(15));
    job
  END Run;

  (** Runs job until it ends or calls Abandon. *)
  PROCEDURE Attempt*(job: Job);
  BEGIN
    stack := SYSTEM.REG(14);
    Run(job)
  END Attempt;

  (** Leaves the job that Attempt runs, from any depth. *)
  PROCEDURE Abandon*;
  BEGIN
    SYSTEM.LDREG(14, stack);
    resume
  END Abandon;

  (** Gives the text for the next % in the next error's sentence. *)
  PROCEDURE Detail*(text: ARRAY OF CHAR);
    VAR i: INTEGER;
  BEGIN
    i := 0;
    WHILE (i < LEN(text)) & (i < LEN(details[0]) - 1) & (text[i] # 0X) DO
      details[detailCount, i] := text[i];
      INC(i)
    END;
    details[detailCount, i] := 0X;
    INC(detailCount)
  END Detail;

  (** Gives a number for the next % in the next error's sentence. *)
  PROCEDURE Number*(number: INTEGER);
    VAR text: ARRAY 12 OF CHAR; i, rest: INTEGER;
  BEGIN
    IF number = 80000000H THEN
      text := "-2147483648"
    ELSE
      text[0] := "-";
      i := ORD(number < 0);
      rest := ABS(number);
      REPEAT
        INC(i);
        rest := rest DIV 10
      UNTIL rest = 0;
      text[i] := 0X;
      rest := ABS(number);
      REPEAT
        DEC(i);
        text[i] := CHR(ORD("0") + rest MOD 10);
        rest := rest DIV 10
      UNTIL rest = 0
    END;
    Detail(text)
  END Number;

  (** Reports an error, unless the one before was at the same position. *)
  PROCEDURE Report*(position: INTEGER; sentence: ARRAY OF CHAR);
    VAR line, column, i, detail: INTEGER;
  BEGIN
    IF position # lastPosition THEN
      lastPosition := position;
      INC(count);
      locate(position, line, column);
      WriteString(fileName);
      Write(":");
      WriteInt(line);
      Write(":");
      WriteInt(column);
      Write(" ");
      i := 0;
      detail := 0;
      WHILE sentence[i] # 0X DO
        IF (sentence[i] = "%") & (detail < detailCount) THEN
          WriteString(details[detail]);
          INC(detail)
        ELSE
          Write(sentence[i])
        END;
        INC(i)
      END;
      WriteLn
    END;
    detailCount := 0;
    IF count = MaxErrors THEN Abandon END
  END Report;

  (** Reports an error and gives up the module. *)
  PROCEDURE Stop*(position: INTEGER; sentence: ARRAY OF CHAR);
  BEGIN
    Report(position, sentence);
    Abandon
  END Stop;

  (** Like Stop, at the procedure that is being compiled. It does not return. *)
  PROCEDURE Fail*(sentence: ARRAY OF CHAR);
  BEGIN
    Stop(here, sentence)
  END Fail;

  (** To be called when NEW gives NIL. It does not return. *)
  PROCEDURE OutOfMemory*;
  BEGIN
    Fail("there is not enough memory to compile this module")
  END OutOfMemory;

BEGIN
  Texts.OpenWriter(log)
END CompilerErrors.
