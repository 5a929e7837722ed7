(** The two parts of trap handling that need to know where modules lie: finding procedures, lines and
    callers in the source maps of their files (docs/machine/extensions.md), and stopping a program on break.

    An interrupt handler cannot read the address that it returns to. So break is done by changing the
    programs: each backward branch or call becomes a trap with the same condition, which has the
    distance in the place of a line. The system's own modules are left alone, and so finish what they do. *)
MODULE ModuleTraps;
  IMPORT SYSTEM, Traps, Keys, RawMemory, Kernel, Host, Files, ModuleBlocks, ModuleFiles;

  CONST
    RegisterPlaces = 16;  (* places of a return address from here on are words of the frame *)

    (* A near backward branch is 111L cccc 1111 1111 1ddd dddd dddd dddd, with L set for a call.
       Its trap is               1101 cccc Lddd dddd dddd dddd 1100 1100. *)
    BranchBits = {15 .. 23, 29 .. 31};
    TrapMask = {0 .. 7, 28 .. 31};
    TrapBits = {2, 3, 6, 7, 28, 30, 31};
    ConditionBits = {24 .. 27};
    DistanceBits = {0 .. 14};
    CallBit = {28};

  TYPE
    Block = ModuleBlocks.Block;

    (* What a source map says about a procedure. *)
    Procedure = RECORD
      name: Traps.Name;
      start, end: INTEGER;  (* code words *)
      frameWords, returnPlace: INTEGER;
      firstLine, lastLine: INTEGER
    END;

  VAR
    systemEnd: INTEGER;  (* the modules below this address are the system; 0 while it starts *)

  (* The break key *)

  PROCEDURE SetBreaks(address, end: INTEGER);
    VAR word: SET;
  BEGIN
    WHILE address < end DO
      SYSTEM.GET(address, word);
      IF (word * BranchBits = BranchBits) & (word * ConditionBits # ConditionBits) THEN
        SYSTEM.PUT(address, TrapBits + word * ConditionBits + ASR(word * CallBit, 5) + LSL(word * DistanceBits, 8))
      END;
      INC(address, 4)
    END
  END SetBreaks;

  PROCEDURE RemoveBreaks(address, end: INTEGER);
    VAR word: SET;
  BEGIN
    WHILE address < end DO
      SYSTEM.GET(address, word);
      IF word * TrapMask = TrapBits THEN
        SYSTEM.PUT(address, BranchBits + word * ConditionBits + LSL(word, 5) * CallBit + ASR(word, 8) * DistanceBits)
      END;
      INC(address, 4)
    END
  END RemoveBreaks;

  (** Makes every loop and nearly every call outside the system trap, or takes that back. *)
  PROCEDURE StopPrograms*(stop: BOOLEAN);
    VAR block: Block;
  BEGIN
    IF systemEnd = 0 THEN
      systemEnd := ModuleBlocks.end
    END;
    block := ModuleBlocks.top;
    WHILE ORD(block) >= systemEnd DO
      IF (block.pointers # 0) & stop THEN
        SetBreaks(block.code, block.imports)
      ELSIF block.pointers # 0 THEN
        RemoveBreaks(block.code, block.imports)
      END;
      block := block.next
    END
  END StopPrograms;

  (* Source maps *)

  PROCEDURE ReadNum(VAR rider: Files.Rider): INTEGER;
    VAR number: INTEGER;
  BEGIN
    Files.ReadNum(rider, number)
    RETURN number
  END ReadNum;

  (* Reads the entry that follows `procedure`, whose end is 0 before the first. FALSE behind the last. *)
  PROCEDURE NextProcedure(VAR rider: Files.Rider; VAR procedure: Procedure): BOOLEAN;
  BEGIN
    (* Old stack words behind the name would get into the report, and keep a freed module in memory. *)
    RawMemory.Clear(SYSTEM.ADR(procedure.name), SYSTEM.ADR(procedure.name) + LEN(procedure.name));
    Files.ReadString(rider, procedure.name);
    IF procedure.name[0] # 0X THEN
      procedure.start := procedure.end + ReadNum(rider);
      procedure.end := procedure.start + ReadNum(rider);
      procedure.frameWords := ReadNum(rider);
      procedure.returnPlace := ReadNum(rider);
      procedure.firstLine := ReadNum(rider);
      procedure.lastLine := procedure.firstLine + ReadNum(rider)
    END
    RETURN procedure.name[0] # 0X
  END NextProcedure;

  (* Reads all procedures. `found` is the one that holds the code word, and has no name if none does. *)
  PROCEDURE FindByCode(VAR rider: Files.Rider; index: INTEGER; VAR found: Procedure);
    VAR procedure: Procedure;
  BEGIN
    found.name := "";
    procedure.end := 0;
    WHILE NextProcedure(rider, procedure) DO
      IF (procedure.start <= index) & (index < procedure.end) THEN
        found := procedure
      END
    END
  END FindByCode;

  (* Reads all procedures, for the name of the innermost that holds the line. *)
  PROCEDURE FindByLine(VAR rider: Files.Rider; line: INTEGER; VAR name: Traps.Name);
    VAR procedure: Procedure; start: INTEGER;
  BEGIN
    name := "";
    start := 0;
    procedure.end := 0;
    WHILE NextProcedure(rider, procedure) DO
      IF (start <= procedure.firstLine) & (procedure.firstLine <= line) & (line <= procedure.lastLine) THEN
        start := procedure.firstLine;
        name := procedure.name
      END
    END
  END FindByLine;

  (* Reads the runs up to that of the code word. callLine is 0 unless the word was inlined. *)
  PROCEDURE FindLine(VAR rider: Files.Rider; index: INTEGER; VAR line, callLine: INTEGER);
    VAR head: INTEGER;
  BEGIN
    line := 0;
    REPEAT
      head := ReadNum(rider);
      INC(line, ReadNum(rider));
      callLine := 0;
      IF ODD(head) THEN
        callLine := ReadNum(rider)
      END;
      DEC(index, head DIV 2)
    UNTIL (index < 0) OR (head <= 0)
  END FindLine;

  (* The chain of callers *)

  PROCEDURE Add(VAR report: Traps.Report; frame: Traps.Frame);
  BEGIN
    IF report.count < Traps.MaxFrames THEN
      report.frames[report.count] := frame;
      INC(report.count)
    ELSE
      report.truncated := TRUE
    END
  END Add;

  (* All that can be said about an instruction without reading a file. *)
  PROCEDURE Sketch(address: INTEGER; VAR frame: Traps.Frame);
    VAR block: Block; word: INTEGER;
  BEGIN
    RawMemory.Clear(SYSTEM.ADR(frame), SYSTEM.ADR(frame) + SYSTEM.SIZE(Traps.Frame));
    frame.position := -1;
    block := ModuleBlocks.WithCodeAt(address);
    IF (block = NIL) OR (block.name[0] = 0X) THEN
      frame.address := address
    ELSE
      frame.module := block.name;
      SYSTEM.GET(address, word);
      IF (ASR(word, 28) MOD 10H = 0DH) & (word MOD 10H = 12) THEN  (* a call through R12 *)
        frame.position := ASR(word, 8) MOD 10000H
      END
    END
  END Sketch;

  (* Whether a frame only tells how commands and module bodies are started. *)
  PROCEDURE IsLauncher(frame: Traps.Frame): BOOLEAN;
    RETURN (frame.module = "Modules")
      OR (frame.module = "Oberon") & ((frame.procedure = "Call") OR (frame.procedure = "Loop"))
  END IsLauncher;

  (* Adds the frame of an instruction, behind one for the procedure that was inlined there.
     `procedure` has no name if the chain ends here. *)
  PROCEDURE Visit(VAR report: Traps.Report; address: INTEGER; VAR procedure: Procedure);
    VAR frame, inlined: Traps.Frame; block: Block; object: ModuleFiles.Object; map, callLine: INTEGER;
  BEGIN
    procedure.name := "";
    Sketch(address, frame);
    block := ModuleBlocks.Named(frame.module);
    IF (block # NIL) & ModuleFiles.OpenSourceMap(object, block, address) THEN
      IF frame.position >= 0 THEN  (* our compilers put the line there *)
        frame.line := frame.position;
        frame.position := -1
      END;
      IF object.sound THEN
        map := Files.Pos(object.rider);
        FindByCode(object.rider, (address - block.code) DIV 4, procedure);
        frame.procedure := procedure.name;
        FindLine(object.rider, (address - block.code) DIV 4, frame.line, callLine);
        IF callLine # 0 THEN
          inlined := frame;
          frame.line := callLine;
          Files.Set(object.rider, Files.Base(object.rider), map);
          FindByLine(object.rider, inlined.line, inlined.procedure)
        END
      END
    END;
    IF (report.count > 0) & (IsLauncher(frame) OR (ModuleBlocks.WithCodeAt(address) = NIL)) THEN
      procedure.name := ""
    ELSIF (procedure.name = "") OR (frame.module # "Traps") & (frame.module # "Kernel") THEN
      (* Raise and NEW are no news: the report starts at their caller. *)
      IF (procedure.name # "") & (callLine # 0) THEN
        Add(report, inlined)
      END;
      Add(report, frame)
    END
  END Visit;

  PROCEDURE Trace(VAR report: Traps.Report; address: INTEGER; registers: Traps.Registers; stackEnd: INTEGER);
    VAR procedure: Procedure; stack, place, return: INTEGER;
  BEGIN
    Keys.Suspend;
    Host.Recover;
    Kernel.Recover(report.number);
    IF report.number # Traps.Reset THEN
      stack := registers[Traps.StackPointer];
      Visit(report, address, procedure);
      WHILE (procedure.name # "") & ~report.truncated DO
        place := stack + 4 * (procedure.returnPlace - RegisterPlaces);
        return := 0;
        IF (place >= stack) & (place > 0) & (place < stackEnd) THEN
          SYSTEM.GET(place, return)
        ELSIF (procedure.returnPlace >= 0) & (procedure.returnPlace < Traps.StackPointer) THEN
          (* Only a procedure whose callees leave that register alone keeps its return address there. *)
          return := registers[procedure.returnPlace]
        END;
        INC(stack, 4 * procedure.frameWords);
        IF return = 0 THEN
          procedure.name := ""
        ELSIF (return - 4 = address) & (procedure.frameWords > 0) & (report.count > 0) THEN
          INC(report.frames[report.count - 1].repeats)
        ELSE
          address := return - 4;
          Visit(report, address, procedure)
        END
      END
    END
  END Trace;

  PROCEDURE Init*;
  BEGIN
    Keys.Init(StopPrograms);
    Traps.SetTracer(Trace)
  END Init;

END ModuleTraps.
