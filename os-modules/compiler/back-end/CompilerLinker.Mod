(** Keeps the code of a module's procedures, and joins those that can be reached: it completes the calls
    among them, and the fixup chains for the loader (docs/reference/formats.md). *)
MODULE CompilerLinker;
  IMPORT SYSTEM, Files, Room := CompilerRoom, IR := CompilerIR, Unit := CompilerUnit, Code := CompilerCode;

  CONST
    (** A link reaches 4095 words back. Chains get an idle link after so many words of a procedure,
        and before a procedure that starts further behind their last link. *)
    BridgedGap* = 2000;
    IdleLoad* = Code.LoadBase + Code.Base;
    IdleCall* = Code.CallImport + Code.FieldB;

    (* Properties of routines. *)
    Reached = 25;
    Entered = Reached + 1;  (* by code that may lack the base *)
    Named = Entered + 1;    (* its address is known, so stock code may call it *)

    NoLink = -1;
    BareCode = 8;  (* the first word of a bare module that may hold an instruction *)
    CallAlways = Code.CallBy + Code.Always * Code.FieldA;
    BranchAlways = Code.BranchBy + Code.Always * Code.FieldA;
    FirstMark = Code.CallInside; LastMark = Code.PrivateLeave + Code.FieldA - 1;

  TYPE
    Procedure = POINTER TO RECORD
      routine: IR.Routine;
      words: INTEGER;
      lastLoad, lastCall: INTEGER;  (* the last links of the two chains, or NoLink *)
      startsWithLink, followed: BOOLEAN;
      keeper: BYTE;  (* of its words PrivateLeave, or None *)
      lastLeave: INTEGER;  (* the last of them that is always taken, or NoLink *)
      callees: Unit.Cursor;  (* at the first of its calleeCount *)
      calleeCount: INTEGER;
      previous, next: Procedure
    END;

  VAR
    loadChain*, callChain*: INTEGER;  (** The last links of the chains D and P. *)

    first, last: Procedure;
    code: Unit.Words;  (* of all procedures *)

    (* For each word that names a routine: its address, plus how it is named. The list of procedures keeps
       the routines from the collector. *)
    callees: Unit.Words;

    (* While the code is placed or written. *)
    rider: Files.Rider;
    here: INTEGER;  (* words so far *)

  (* Collecting *)

  (** Starts on the code of routine. *)
  PROCEDURE Begin*(routine: IR.Routine);
    VAR procedure: Procedure;
  BEGIN
    NEW(procedure);
    Room.CheckHeap(procedure = NIL);
    IF first = NIL THEN first := procedure ELSE last.next := procedure END;
    procedure.previous := last;
    last := procedure;
    procedure.routine := routine;
    procedure.lastLoad := NoLink;
    procedure.lastCall := NoLink;
    procedure.lastLeave := NoLink;
    procedure.keeper := Code.None
  END Begin;

  (* If the procedure is reached, callee gains the properties from Reached up to the given one. *)
  PROCEDURE Refer(callee: IR.Routine; property: INTEGER);
  BEGIN
    Unit.Add(callees, SYSTEM.VAL(INTEGER, callee) + property - Reached);
    IF last.calleeCount = 0 THEN Unit.PointAtLast(last.callees, callees) END;
    INC(last.calleeCount)
  END Refer;

  PROCEDURE ReadCallee(VAR cursor: Unit.Cursor; VAR property: INTEGER): IR.Routine;
    VAR word: INTEGER;
  BEGIN
    word := Unit.Read(cursor);
    property := Reached + word MOD 4
    RETURN SYSTEM.VAL(IR.Routine, word - word MOD 4)
  END ReadCallee;

  PROCEDURE NoteMark(instruction: Code.Instruction);
    VAR mark: INTEGER;
  BEGIN
    mark := instruction.word - instruction.word MOD Code.FieldA;
    IF mark = Code.LoadBase THEN
      last.lastLoad := last.words
    ELSIF mark = Code.CallImport THEN
      last.lastCall := last.words
    ELSIF mark = Code.CallInside THEN
      Refer(instruction.callee, Reached)
    ELSIF mark = Code.CallOutside THEN
      Refer(instruction.callee, Entered)
    ELSIF mark = Code.CalleeOffset THEN
      Refer(instruction.callee, Named)
    ELSE
      last.keeper := instruction.word MOD 16;
      IF instruction.word DIV Code.FieldB MOD 16 = Code.Always THEN last.lastLeave := last.words END
    END;
    IF (last.lastLoad = 0) OR (last.lastCall = 0) THEN last.startsWithLink := TRUE END
  END NoteMark;

  (** Adds a word to the procedure. *)
  PROCEDURE Put*(instruction: Code.Instruction);
    VAR word: INTEGER;
  BEGIN
    word := instruction.word;
    IF (word >= FirstMark) & (word <= LastMark) THEN NoteMark(instruction) END;
    INC(last.words);
    Unit.Add(code, word)
  END Put;

  (* Linking *)

  (* Callers mostly come behind their callees, so few rounds from the last procedure find all. *)
  PROCEDURE FindReached;
    VAR procedure: Procedure; cursor: Unit.Cursor; symbol: IR.Symbol; number, property: INTEGER; found: BOOLEAN;
  BEGIN
    FOR number := 0 TO Unit.entryCount - 1 DO
      symbol := Unit.entries[number].symbol;
      IF symbol.kind = IR.Procedure THEN symbol.properties := symbol.properties + {Reached, Entered, Named} END
    END;
    REPEAT
      found := FALSE;
      procedure := last;
      WHILE procedure # NIL DO
        IF (Reached IN procedure.routine.properties) & ~procedure.followed THEN
          procedure.followed := TRUE;
          found := TRUE;
          cursor := procedure.callees;
          FOR number := 1 TO procedure.calleeCount DO
            symbol := ReadCallee(cursor, property);
            symbol.properties := symbol.properties + {Reached .. property}
          END
        END;
        procedure := procedure.previous
      END
    UNTIL ~found
  END FindReached;

  (* The words in front of a routine's code: one that loads the base, or none. *)
  PROCEDURE HeadWords(routine: IR.Routine): INTEGER;
    RETURN ORD({Code.ExpectsBase, Entered} - routine.properties = {})
  END HeadWords;

  (* The words that a procedure grows by if it needs a return that sets the flags for stock callers. *)
  PROCEDURE TailWords(procedure: Procedure): INTEGER;
    VAR words: INTEGER;
  BEGIN
    words := 0;
    IF (Named IN procedure.routine.properties) & (procedure.keeper # Code.None) THEN
      words := 2 - ORD(procedure.lastLeave = procedure.words - 1)
    END
    RETURN words
  END TailWords;

  (* The words of a bare module in front of its instructions. *)
  PROCEDURE ImageWords(): INTEGER;
    VAR words: INTEGER;
  BEGIN
    words := 0;
    IF Unit.bare THEN
      words := Unit.DataSize() DIV 4;
      IF words < BareCode THEN words := BareCode END
    END
    RETURN words
  END ImageWords;

  PROCEDURE NeedsIdleLoad(): BOOLEAN;
    RETURN ~Unit.bare & (here - loadChain > BridgedGap)
  END NeedsIdleLoad;

  PROCEDURE NeedsIdleCall(): BOOLEAN;
    RETURN (Unit.importCount > 0) & (here - callChain > BridgedGap)
  END NeedsIdleCall;

  PROCEDURE Rewind;
  BEGIN
    here := ImageWords();
    loadChain := 0;
    callChain := 0
  END Rewind;

  (** Gives the routines that can be reached their places, and yields the words of the module's code. *)
  PROCEDURE Link*(): INTEGER;
    VAR procedure: Procedure; head: INTEGER;
  BEGIN
    FindReached;
    Rewind;
    procedure := first;
    WHILE procedure # NIL DO
      IF procedure.followed THEN
        head := HeadWords(procedure.routine);
        IF (here = 0) & (procedure.startsWithLink OR (head > 0)) THEN INC(here) END;  (* word 0 cannot be a link *)
        IF NeedsIdleLoad() THEN
          loadChain := here;
          INC(here)
        END;
        IF NeedsIdleCall() THEN
          callChain := here;
          INC(here)
        END;
        procedure.routine.start := here;
        IF head > 0 THEN loadChain := here END;
        INC(here, head);
        procedure.routine.inside := here;
        IF procedure.lastLoad # NoLink THEN loadChain := here + procedure.lastLoad END;
        IF procedure.lastCall # NoLink THEN callChain := here + procedure.lastCall END;
        INC(here, procedure.words + TailWords(procedure));
        procedure.routine.end := here
      END;
      procedure := procedure.next
    END
    RETURN here
  END Link;

  (* Writing the code *)

  PROCEDURE WriteWord(word: INTEGER);
  BEGIN
    Unit.WriteInt(rider, word);
    INC(here)
  END WriteWord;

  PROCEDURE WriteLoadLink(word: INTEGER);
    VAR register, distance: INTEGER;
  BEGIN
    register := word MOD 16;
    distance := here - loadChain;
    loadChain := here;
    WriteWord(Code.Load + register * Code.FieldA + word MOD Code.FieldA - register + distance)
  END WriteLoadLink;

  PROCEDURE WriteCallLink(word: INTEGER);
    VAR distance: INTEGER;
  BEGIN
    distance := here - callChain;
    callChain := here;
    WriteWord(CallAlways + word MOD Code.FieldA + distance)
  END WriteCallLink;

  PROCEDURE WriteBranch(kind, target: INTEGER);
  BEGIN
    WriteWord(kind + (target - here - 1) MOD Code.FieldA)
  END WriteBranch;

  (* Writes the two words that load the distance of callee into register. *)
  PROCEDURE WriteOffset(register: INTEGER; callee: IR.Routine);
    VAR distance: INTEGER;
  BEGIN
    IF Unit.bare THEN distance := 4 * (callee.start - here) ELSE distance := Unit.DataSize() + 4 * callee.start END;
    WriteWord(Code.WithConstant(Code.Mov + Code.BitU, register, 0, ASR(distance, 16) MOD 10000H));
    WriteWord(Code.WithConstant(Code.Ior, register, register, distance MOD 10000H))
  END WriteOffset;

  PROCEDURE WriteProcedure(procedure: Procedure; VAR cursor: Unit.Cursor);
    VAR named: Unit.Cursor; callee: IR.Routine; word, mark, end, condition, property: INTEGER;
  BEGIN
    IF HeadWords(procedure.routine) > 0 THEN WriteLoadLink(IdleLoad) END;
    end := here + procedure.words;
    IF TailWords(procedure) = 1 THEN DEC(end) END;
    named := procedure.callees;
    WHILE here < end DO
      word := Unit.Read(cursor);
      mark := word - word MOD Code.FieldA;
      IF (word < FirstMark) OR (word > LastMark) THEN
        WriteWord(word)
      ELSIF mark = Code.LoadBase THEN
        WriteLoadLink(word)
      ELSIF mark = Code.CallImport THEN
        WriteCallLink(word)
      ELSIF mark = Code.PrivateLeave THEN
        condition := word DIV Code.FieldB MOD 16 * Code.FieldA;
        IF TailWords(procedure) > 0 THEN
          WriteBranch(Code.BranchBy + condition, end)
        ELSE
          WriteWord(Code.BranchTo + condition + procedure.keeper)
        END
      ELSE
        callee := ReadCallee(named, property);
        IF mark = Code.CallInside THEN
          WriteBranch(CallAlways, callee.inside)
        ELSIF mark = Code.CallOutside THEN
          WriteBranch(CallAlways, callee.start)
        ELSE
          WriteOffset(word MOD 16, callee);
          word := Unit.Read(cursor)
        END
      END
    END;
    IF TailWords(procedure) = 1 THEN word := Unit.Read(cursor) END;  (* the return that the tail replaces *)
    IF TailWords(procedure) > 0 THEN
      WriteWord(Code.WithConstant(Code.Add, 0, 0, 0));
      WriteWord(Code.BranchTo + Code.Always * Code.FieldA + procedure.keeper)
    END
  END WriteProcedure;

  (* The memory of a bare module in front of its instructions. *)
  PROCEDURE WriteImage(body: IR.Routine);
  BEGIN
    here := 0;
    WriteBranch(BranchAlways, body.start);
    WHILE here < Unit.variableSize DIV 4 DO WriteWord(0) END;
    Unit.WriteWords(rider, Unit.strings);
    INC(here, Unit.strings.length);
    WHILE here < ImageWords() DO WriteWord(0) END
  END WriteImage;

  (** Writes the linked code of the module with this body. *)
  PROCEDURE Write*(VAR output: Files.Rider; body: IR.Routine);
    VAR procedure: Procedure; cursor: Unit.Cursor; i, word: INTEGER;
  BEGIN
    rider := output;
    Unit.Rewind(cursor, code);
    Rewind;
    IF Unit.bare THEN WriteImage(body) END;
    procedure := first;
    WHILE procedure # NIL DO
      IF procedure.followed THEN
        IF here < procedure.routine.start THEN
          IF here = 0 THEN WriteWord(0) END;
          IF NeedsIdleLoad() THEN WriteLoadLink(IdleLoad) END;
          IF NeedsIdleCall() THEN WriteCallLink(IdleCall) END
        END;
        WriteProcedure(procedure, cursor)
      ELSE
        FOR i := 1 TO procedure.words DO word := Unit.Read(cursor) END
      END;
      procedure := procedure.next
    END;
    output := rider
  END Write;

  (** Leaves the module's code to the collector. *)
  PROCEDURE Close*;
  BEGIN
    first := NIL;
    last := NIL;
    Unit.Clear(callees);
    Unit.Clear(code);
    Files.Set(rider, NIL, 0)
  END Close;

END CompilerLinker.
