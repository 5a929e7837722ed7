(** Keeps the code of a module's procedures, links those that can be reached, and writes the object
    file with its fixup chains and source map (docs/machine/formats.md and docs/machine/extensions.md). *)
MODULE CompilerObject;
  IMPORT Files, Errors := CompilerErrors, IR := CompilerIR, Unit := CompilerUnit, Code := CompilerCode;

  CONST
    (** A link reaches 4095 words back. Chains get an idle link after so many words of a procedure,
        and before a procedure that starts further behind their last link. *)
    BridgedGap* = 2000;
    IdleLoad* = Code.LoadBase + Code.Base;
    IdleCall* = Code.CallImport + Code.FieldB;

    (* Properties of routines. *)
    Reached = 25;
    Entered = 26;  (* by code that may lack the base *)
    Named = 27;    (* its address is known, so stock code may call it *)

    ChunkWords = 29;  (* a chunk is a small heap block, which fits where a scattered heap has no large one *)
    MaxRun = 3FFFH;
    NoLink = -1;
    BareCode = 8;  (* the first word of a bare module that may hold an instruction *)
    MaxBytes = 1000000H;
    CallAlways = Code.CallBy + Code.Always * Code.FieldA;
    BranchAlways = Code.BranchBy + Code.Always * Code.FieldA;
    FirstMark = Code.CallInside; LastMark = Code.PrivateLeave + Code.FieldA - 1;

  TYPE
    Chunk = POINTER TO ChunkDesc;
    ChunkDesc = RECORD
      next: Chunk;
      words: ARRAY ChunkWords OF INTEGER
    END;

    (* A place in a row of words, for writing or reading on. *)
    Cursor = RECORD
      chunk: Chunk;
      index: INTEGER
    END;

    (* The callee of a word. A procedure lists them in the order of its code. *)
    Reference = POINTER TO RECORD
      callee: IR.Routine;
      properties: SET;  (* that the callee gains *)
      next: Reference
    END;

    (* The code from a word on that has one frame. *)
    Piece = POINTER TO RECORD
      start, frameWords, returnPlace: INTEGER;
      next: Piece
    END;

    Procedure = POINTER TO RECORD
      routine: IR.Routine;
      code: Cursor;
      runs: Cursor;  (* each a word as in End, and then the line of the call if there is one *)
      words, runCount: INTEGER;
      lastLoad, lastCall: INTEGER;  (* the last links of the two chains, or NoLink *)
      startsWithLink, followed: BOOLEAN;
      keeper: BYTE;  (* of its words PrivateLeave, or None *)
      lastLeave: INTEGER;  (* the last of them that is always taken, or NoLink *)
      references: Reference;
      pieces: Piece;
      previous, next: Procedure
    END;

  VAR
    first, last: Procedure;
    code, runs: Cursor;
    lastReference: Reference;
    lastPiece: Piece;
    runStart, runLine: INTEGER;

    (* While the file is written. *)
    rider: Files.Rider;
    here: INTEGER;  (* words of code so far *)
    loadChain, callChain: INTEGER;

  (* Rows of words *)

  PROCEDURE NewChunk(): Chunk;
    VAR chunk: Chunk;
  BEGIN
    NEW(chunk);
    Errors.CheckHeap(chunk = NIL)
    RETURN chunk
  END NewChunk;

  PROCEDURE Append(VAR cursor: Cursor; word: INTEGER);
    VAR index: INTEGER;
  BEGIN
    index := cursor.index;
    cursor.chunk.words[index] := word;
    cursor.index := index + 1;
    IF index = ChunkWords - 1 THEN
      cursor.chunk.next := NewChunk();
      cursor.chunk := cursor.chunk.next;
      cursor.index := 0
    END
  END Append;

  PROCEDURE Read(VAR cursor: Cursor): INTEGER;
    VAR word: INTEGER;
  BEGIN
    word := cursor.chunk.words[cursor.index];
    INC(cursor.index);
    IF cursor.index = ChunkWords THEN
      cursor.chunk := cursor.chunk.next;
      cursor.index := 0
    END
    RETURN word
  END Read;

  (* Collecting *)

  (** Starts on the code of routine. *)
  PROCEDURE Begin*(routine: IR.Routine);
    VAR procedure: Procedure;
  BEGIN
    NEW(procedure);
    Errors.CheckHeap(procedure = NIL);
    IF first = NIL THEN
      code.chunk := NewChunk();
      code.index := 0;
      runs.chunk := NewChunk();
      runs.index := 0;
      first := procedure
    ELSE
      last.next := procedure
    END;
    procedure.previous := last;
    last := procedure;
    procedure.routine := routine;
    procedure.code := code;
    procedure.runs := runs;
    procedure.lastLoad := NoLink;
    procedure.lastCall := NoLink;
    procedure.lastLeave := NoLink;
    procedure.keeper := Code.None;
    runStart := 0
  END Begin;

  (** Tells the source map about the frame from a word of the procedure on. *)
  PROCEDURE DescribeFrom*(start, frameWords, returnPlace: INTEGER);
    VAR piece: Piece;
  BEGIN
    NEW(piece);
    Errors.CheckHeap(piece = NIL);
    piece.start := start;
    piece.frameWords := frameWords;
    piece.returnPlace := returnPlace;
    IF last.pieces = NIL THEN last.pieces := piece ELSE lastPiece.next := piece END;
    lastPiece := piece
  END DescribeFrom;

  PROCEDURE Refer(callee: IR.Routine; properties: SET);
    VAR reference: Reference;
  BEGIN
    NEW(reference);
    Errors.CheckHeap(reference = NIL);
    reference.callee := callee;
    reference.properties := properties;
    IF last.references = NIL THEN last.references := reference ELSE lastReference.next := reference END;
    lastReference := reference
  END Refer;

  PROCEDURE NoteMark(instruction: Code.Instruction);
    VAR mark: INTEGER;
  BEGIN
    mark := instruction.word - instruction.word MOD Code.FieldA;
    IF mark = Code.LoadBase THEN
      last.lastLoad := last.words
    ELSIF mark = Code.CallImport THEN
      last.lastCall := last.words
    ELSIF mark = Code.CallInside THEN
      Refer(instruction.callee, {Reached})
    ELSIF mark = Code.CallOutside THEN
      Refer(instruction.callee, {Reached, Entered})
    ELSIF mark = Code.CalleeOffset THEN
      Refer(instruction.callee, {Reached, Entered, Named})
    ELSE
      last.keeper := instruction.word MOD 16;
      IF instruction.word DIV Code.FieldB MOD 16 = Code.Always THEN last.lastLeave := last.words END
    END;
    IF (last.lastLoad = 0) OR (last.lastCall = 0) THEN last.startsWithLink := TRUE END
  END NoteMark;

  (** Ends the run of words that stem from one line. The last word of a procedure needs it. *)
  PROCEDURE End*;
    VAR callLine: INTEGER;
  BEGIN
    IF last.words > runStart THEN
      callLine := ASR(runLine, 16) MOD 10000H;
      Append(runs, LSL(last.words - runStart, 17) + ORD(callLine # 0) * 10000H + runLine MOD 10000H);
      IF callLine # 0 THEN Append(runs, callLine) END;
      INC(last.runCount);
      runStart := last.words
    END
  END End;

  (** Adds a word to the procedure. *)
  PROCEDURE Put*(instruction: Code.Instruction);
    VAR word: INTEGER;
  BEGIN
    word := instruction.word;
    IF (instruction.line # runLine) OR (last.words - runStart = MaxRun) THEN
      End;
      runLine := instruction.line
    END;
    IF (word >= FirstMark) & (word <= LastMark) THEN NoteMark(instruction) END;
    Append(code, word);
    INC(last.words)
  END Put;

  (* Linking *)

  (* Callers mostly come behind their callees, so few rounds from the last procedure find all. *)
  PROCEDURE FindReached;
    VAR procedure: Procedure; reference: Reference; symbol: IR.Symbol; number: INTEGER; found: BOOLEAN;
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
          reference := procedure.references;
          WHILE reference # NIL DO
            reference.callee.properties := reference.callee.properties + reference.properties;
            reference := reference.next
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

  (* Gives each routine its start. Word 0 cannot be a link. *)
  PROCEDURE Place;
    VAR procedure: Procedure; head: INTEGER;
  BEGIN
    Rewind;
    procedure := first;
    WHILE procedure # NIL DO
      IF procedure.followed THEN
        head := HeadWords(procedure.routine);
        IF (here = 0) & (procedure.startsWithLink OR (head > 0)) THEN INC(here) END;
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
        IF procedure.lastLoad # NoLink THEN loadChain := here + procedure.lastLoad END;
        IF procedure.lastCall # NoLink THEN callChain := here + procedure.lastCall END;
        INC(here, procedure.words + TailWords(procedure))
      END;
      procedure := procedure.next
    END
  END Place;

  (* Writing the code *)

  PROCEDURE WriteWord(word: INTEGER);
  BEGIN
    Files.WriteInt(rider, word);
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

  PROCEDURE WriteProcedure(procedure: Procedure);
    VAR cursor: Cursor; reference: Reference; word, mark, end, condition: INTEGER;
  BEGIN
    IF HeadWords(procedure.routine) > 0 THEN WriteLoadLink(IdleLoad) END;
    end := here + procedure.words;
    IF TailWords(procedure) = 1 THEN DEC(end) END;
    cursor := procedure.code;
    reference := procedure.references;
    WHILE here < end DO
      word := Read(cursor);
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
        IF mark = Code.CallInside THEN
          WriteBranch(CallAlways, reference.callee.start + HeadWords(reference.callee))
        ELSIF mark = Code.CallOutside THEN
          WriteBranch(CallAlways, reference.callee.start)
        ELSE
          WriteOffset(word MOD 16, reference.callee);
          word := Read(cursor)
        END;
        reference := reference.next
      END
    END;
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

  PROCEDURE WriteCode(body: IR.Routine);
    VAR procedure: Procedure;
  BEGIN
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
        WriteProcedure(procedure)
      END;
      procedure := procedure.next
    END
  END WriteCode;

  (* Writing the source map *)

  (* Writes the entry for the words from start to end, and moves here behind them. *)
  PROCEDURE WritePiece(routine: IR.Routine; piece: Piece; start, end: INTEGER);
  BEGIN
    Files.WriteString(rider, routine.name);
    Files.WriteNum(rider, start - here);
    Files.WriteNum(rider, end - start);
    Files.WriteNum(rider, piece.frameWords);
    Files.WriteNum(rider, piece.returnPlace);
    Files.WriteNum(rider, routine.firstLine);
    Files.WriteNum(rider, routine.lastLine - routine.firstLine);
    here := end
  END WritePiece;

  PROCEDURE WritePieces(procedure: Procedure);
    VAR routine: IR.Routine; piece: Piece; start, origin: INTEGER;
  BEGIN
    routine := procedure.routine;
    piece := procedure.pieces;
    IF procedure.followed THEN
      start := routine.start;
      origin := start + HeadWords(routine);
      WHILE piece.next # NIL DO
        WritePiece(routine, piece, start, origin + piece.next.start);
        start := here;
        piece := piece.next
      END;
      WritePiece(routine, piece, start, origin + procedure.words + TailWords(procedure))
    ELSE
      WritePiece(routine, piece, here, here)
    END
  END WritePieces;

  PROCEDURE WriteRun(words, line, callLine: INTEGER);
  BEGIN
    Files.WriteNum(rider, 2 * words + ORD(callLine # 0));
    Files.WriteNum(rider, line - runLine);
    IF callLine # 0 THEN Files.WriteNum(rider, callLine) END;
    runLine := line;
    INC(here, words)
  END WriteRun;

  PROCEDURE WriteRuns(procedure: Procedure);
    VAR cursor: Cursor; run, packed, words, callLine: INTEGER;
  BEGIN
    IF here < procedure.routine.start THEN WriteRun(procedure.routine.start - here, 0, 0) END;
    cursor := procedure.runs;
    FOR run := 1 TO procedure.runCount DO
      packed := Read(cursor);
      words := ASR(packed, 17);
      IF ODD(ASR(packed, 16)) THEN callLine := Read(cursor) ELSE callLine := 0 END;
      IF run = 1 THEN INC(words, HeadWords(procedure.routine)) END;
      IF run = procedure.runCount THEN INC(words, TailWords(procedure)) END;
      WriteRun(words, packed MOD 10000H, callLine)
    END
  END WriteRuns;

  PROCEDURE WriteSourceMap;
    VAR procedure: Procedure;
  BEGIN
    Files.Write(rider, "M");
    here := 0;
    procedure := first;
    WHILE procedure # NIL DO
      WritePieces(procedure);
      procedure := procedure.next
    END;
    Files.Write(rider, 0X);
    here := 0;
    runLine := 0;
    procedure := first;
    WHILE procedure # NIL DO
      IF procedure.followed THEN WriteRuns(procedure) END;
      procedure := procedure.next
    END;
    Files.Write(rider, 0X)
  END WriteSourceMap;

  (* Writing the rest *)

  PROCEDURE Length(name: IR.Name): INTEGER;
    VAR length: INTEGER;
  BEGIN
    length := 0;
    WHILE name[length] # 0X DO INC(length) END
    RETURN length
  END Length;

  (* The bytes that the loader needs for the module. *)
  PROCEDURE LoadedSize(codeWords: INTEGER): INTEGER;
    VAR size, number: INTEGER;
  BEGIN
    IF Unit.bare THEN size := Unit.variableSize - 8 ELSE size := Unit.DataSize() END;
    INC(size, 4 * (codeWords + Unit.importCount + Unit.entryCount + Unit.pointers.length + 2));
    FOR number := 1 TO Unit.entryCount - 1 DO
      IF Unit.entries[number].command THEN
        INC(size, 8 + Length(Unit.entries[number].symbol(IR.Routine).name) DIV 4 * 4)
      END
    END
    RETURN size
  END LoadedSize;

  PROCEDURE WriteHeading(size: INTEGER);
    VAR number: INTEGER;
  BEGIN
    Files.WriteString(rider, Unit.name);
    Files.WriteInt(rider, Unit.key);
    Files.WriteByte(rider, ORD(~Unit.bare));
    Files.WriteInt(rider, size);
    FOR number := 1 TO Unit.importCount DO
      Files.WriteString(rider, Unit.imports[number].name);
      Files.WriteInt(rider, Unit.imports[number].key)
    END;
    Files.Write(rider, 0X)
  END WriteHeading;

  PROCEDURE WriteData;
  BEGIN
    IF Unit.bare THEN
      Files.WriteInt(rider, 0);
      Files.WriteInt(rider, Unit.variableSize - 8);
      Files.WriteInt(rider, 0)
    ELSE
      Files.WriteInt(rider, 4 * Unit.descriptors.length);
      Unit.WriteWords(rider, Unit.descriptors);
      Files.WriteInt(rider, Unit.variableSize);
      Files.WriteInt(rider, 4 * Unit.strings.length);
      Unit.WriteWords(rider, Unit.strings)
    END
  END WriteData;

  PROCEDURE WriteEntries;
    VAR number: INTEGER; symbol: IR.Symbol;
  BEGIN
    FOR number := 1 TO Unit.entryCount - 1 DO
      IF Unit.entries[number].command THEN
        symbol := Unit.entries[number].symbol;
        Files.WriteString(rider, symbol(IR.Routine).name);
        Files.WriteInt(rider, 4 * symbol(IR.Routine).start)
      END
    END;
    Files.Write(rider, 0X);
    Files.WriteInt(rider, Unit.entryCount);
    FOR number := 0 TO Unit.entryCount - 1 DO
      symbol := Unit.entries[number].symbol;
      IF symbol.kind = IR.Procedure THEN
        Files.WriteInt(rider, 4 * symbol(IR.Routine).start)
      ELSE
        Files.WriteInt(rider, symbol.offset)
      END
    END
  END WriteEntries;

  PROCEDURE NewFile(): Files.File;
    CONST Extension = ".rsc";
    VAR name: ARRAY 40 OF CHAR; extension: ARRAY 8 OF CHAR; length, i: INTEGER; file: Files.File;
  BEGIN
    name := Unit.name;
    extension := Extension;
    length := Length(Unit.name);
    FOR i := 0 TO LEN(Extension) - 1 DO name[length + i] := extension[i] END;
    file := Files.New(name);
    IF file = NIL THEN
      Errors.Detail(name);
      Errors.Fail("the file % cannot be made")
    END
    RETURN file
  END NewFile;

  (** Writes and registers the object file. *)
  PROCEDURE Finish*(VAR codeWords: INTEGER);
    VAR file: Files.File; body: IR.Routine; size: INTEGER;
  BEGIN
    FindReached;
    Place;
    codeWords := here;
    size := LoadedSize(codeWords);
    IF size > MaxBytes THEN Errors.Fail("the module takes more than the 16 MiB that the machine can address") END;
    body := Unit.entries[0].symbol(IR.Routine);
    file := NewFile();
    Files.Set(rider, file, 0);
    WriteHeading(size);
    WriteData;
    Files.WriteInt(rider, codeWords);
    WriteCode(body);
    WriteEntries;
    Unit.WriteWords(rider, Unit.pointers);
    Files.WriteInt(rider, -1);
    Files.WriteInt(rider, callChain);
    Files.WriteInt(rider, loadChain);
    Files.WriteInt(rider, Unit.lastSlot);
    Files.WriteInt(rider, 4 * body.start);
    Files.Write(rider, "O");
    WriteSourceMap;
    Files.Register(file)
  END Finish;

  (** Leaves the module's code to the collector. *)
  PROCEDURE Forget*;
  BEGIN
    first := NIL;
    last := NIL;
    code.chunk := NIL;
    runs.chunk := NIL;
    lastReference := NIL;
    lastPiece := NIL;
    Files.Set(rider, NIL, 0)
  END Forget;

END CompilerObject.
