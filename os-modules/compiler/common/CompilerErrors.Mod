(** The compiler's messages, and its watch over stack and heap, whose end is an error too. On a stock
    system it also makes room in the module table. An error is one line of the log: file, line,
    column and a sentence.

    A position holds a line, and below it a column of ColumnBits bits. Both count from 1. *)
MODULE CompilerErrors;
  IMPORT SYSTEM, Kernel, Files, Modules, Texts, Oberon;

  CONST
    ColumnBits* = 12;
    MaxColumn* = 4095;
    Nowhere* = 0;    (** The position of an error that follows from another, and is not reported. *)
    StackMargin = 10 * 1024;
    StackLimitAddress = 28;  (* holds 0 on a stock system *)
    StandardStackTop = 80000H;
    StockSlots = 55;  (* of the module table *)
    ExtraTableBytes = 1024;
    HeapMargin = 8 * 1024;
    AmpleHeap = 280 * 1024;  (* enough for most modules *)
    LargeBlock = 256;
    BlockHeader = 8;
    MaxErrors = 25;  (* reported for one module *)
    MaxDetails = 4;

  TYPE
    Job* = PROCEDURE;

  VAR
    count*: INTEGER;  (** The errors of this module so far. *)
    here*: INTEGER;   (** Where an error without a position of its own is reported. *)

    log: Texts.Writer;
    fileName: ARRAY 40 OF CHAR;
    lastLine: INTEGER;      (* of the latest error *)
    details: ARRAY MaxDetails, 64 OF CHAR;
    detailCount: INTEGER;
    isStock: BOOLEAN;
    heapLimit: INTEGER;  (* of Kernel.allocated, from which on the room is looked at again *)
    stack: INTEGER;  (* R14 within Attempt *)
    stackTop: INTEGER;
    resume: Job;     (* the place in Attempt behind its call *)

  (** Starts on the source called name. *)
  PROCEDURE Open*(name: ARRAY OF CHAR);
  BEGIN
    fileName := name;
    count := 0;
    here := LSL(1, ColumnBits) + 1;
    lastLine := 0;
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

  (** Writes a blank and eight digits. *)
  PROCEDURE WriteHex*(number: INTEGER);
  BEGIN
    Texts.WriteHex(log, number)
  END WriteHex;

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
    stackTop := Kernel.stackOrg;
    IF stack < stackTop - Kernel.stackSize THEN  (* a stock system with more memory leaves its stack where it was *)
      stackTop := StandardStackTop
    END;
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

  (** Spells a number, for which text needs 12 characters. *)
  PROCEDURE Format*(number: INTEGER; VAR text: ARRAY OF CHAR);
    VAR i, rest: INTEGER;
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
    END
  END Format;

  (** Gives a number for the next % in the next error's sentence. *)
  PROCEDURE Number*(number: INTEGER);
    VAR text: ARRAY 12 OF CHAR;
  BEGIN
    Format(number, text);
    Detail(text)
  END Number;

  (** Reports an error, unless the one before was on the same line. *)
  PROCEDURE Report*(position: INTEGER; sentence: ARRAY OF CHAR);
    VAR line, i, detail: INTEGER;
  BEGIN
    line := ASR(position, ColumnBits);
    IF (position # Nowhere) & (line # lastLine) THEN
      lastLine := line;
      INC(count);
      WriteString(fileName);
      Write(":");
      WriteInt(line);
      Write(":");
      WriteInt(position MOD (MaxColumn + 1));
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

  PROCEDURE Word(address: INTEGER): INTEGER;
    VAR word: INTEGER;
  BEGIN
    SYSTEM.GET(address, word)
    RETURN word
  END Word;

  (* A block of a stock heap starts with its size and -1 if it is free, or else with its descriptor. *)
  PROCEDURE IsFree(block: INTEGER): BOOLEAN;
    RETURN Word(block + 4) = -1
  END IsFree;

  PROCEDURE NextBlock(block: INTEGER): INTEGER;
    VAR size: INTEGER;
  BEGIN
    size := Word(block);
    IF ~IsFree(block) THEN size := Word(size) END
    RETURN block + size
  END NextBlock;

  (* The bytes of a stock heap that can serve a request of any small size. *)
  PROCEDURE Room(): INTEGER;
    VAR block, room: INTEGER;
  BEGIN
    room := 0;
    block := Kernel.heapOrg;
    WHILE block < Kernel.heapLim DO
      IF IsFree(block) & (Word(block) >= LargeBlock) THEN INC(room, Word(block)) END;
      block := NextBlock(block)
    END
    RETURN room
  END Room;

  (* Marks each block of a stock heap that a word of the stack points into, as our collector does. *)
  PROCEDURE MarkFromStack;
    VAR starts: ARRAY 128 OF INTEGER;  (* the block at each multiple of 2^shift bytes *)
      roots: ARRAY 2 OF INTEGER; shift, block, i, address, word: INTEGER;
  BEGIN
    shift := 0;
    WHILE ASR(Kernel.heapLim - Kernel.heapOrg, shift) >= LEN(starts) DO INC(shift) END;
    block := Kernel.heapOrg;
    FOR i := 0 TO ASR(Kernel.heapLim - Kernel.heapOrg - 1, shift) DO
      WHILE NextBlock(block) <= Kernel.heapOrg + LSL(i, shift) DO block := NextBlock(block) END;
      starts[i] := block
    END;
    roots[0] := SYSTEM.ADR(word);
    roots[1] := 0;
    FOR address := SYSTEM.ADR(starts) + 4 * LEN(starts) TO stackTop - 4 BY 4 DO
      word := Word(address);
      IF (word >= Kernel.heapOrg) & (word < Kernel.heapLim) THEN
        block := starts[ASR(word - Kernel.heapOrg, shift)];
        WHILE NextBlock(block) <= word DO block := NextBlock(block) END;
        word := block + BlockHeader;
        IF ~IsFree(block) THEN Kernel.Mark(SYSTEM.ADR(roots)) END
      END
    END
  END MarkFromStack;

  PROCEDURE Collect;
    VAR module: Modules.Module;
  BEGIN
    IF isStock THEN MarkFromStack END;
    module := Modules.root;
    WHILE module # NIL DO
      IF module.name # "" THEN Kernel.Mark(module.ptr) END;
      module := module.next
    END;
    Files.RestoreList;
    Kernel.Scan
  END Collect;

  (* A stock kernel collects only between commands, and damages the module table when it cannot find a
     small block. So this collects for it, and gives up while there is still room. *)
  PROCEDURE MakeRoom;
    VAR room: INTEGER;
  BEGIN
    room := Room();
    IF room < 2 * HeapMargin THEN
      Collect;
      room := Room();
      IF room < 2 * HeapMargin THEN OutOfMemory END
    END;
    heapLimit := Kernel.allocated + room - HeapMargin
  END MakeRoom;

  (** To be called behind each NEW. *)
  PROCEDURE CheckHeap*(gaveNil: BOOLEAN);
  BEGIN
    IF gaveNil THEN OutOfMemory ELSIF Kernel.allocated > heapLimit THEN MakeRoom END
  END CheckHeap;

  (** To be called before each module. Garbage is cheapest to collect now, and later a stale word on
      the stack could keep all of the last module's memory. *)
  PROCEDURE PrepareHeap*;
  BEGIN
    IF Kernel.allocated > Kernel.heapLim - Kernel.heapOrg - AmpleHeap THEN Collect END;
    IF isStock THEN heapLimit := Kernel.allocated + Room() - HeapMargin ELSE heapLimit := 7FFFFFFFH END
  END PrepareHeap;

  (** To be called in a recursion whose depth the source decides. Gives up if the stack is nearly full. *)
  PROCEDURE CheckStack*(position: INTEGER);
    VAR local: INTEGER;
  BEGIN
    IF SYSTEM.ADR(local) < stackTop - Kernel.stackSize + StackMargin THEN
      Stop(position, "this is nested too deeply for the stack of this machine")
    END
  END CheckStack;

  (* The table of a stock loader ends where Kernel begins, and the compiler would nearly fill it. The loader
     gives each module the slot behind that of the newest block, unchecked. So this adds a block that looks
     freed, is too small for reuse, and has its slot at the start of a longer row. *)
  PROCEDURE ExtendModuleTable;
    VAR block: Modules.Module; start, row, address: INTEGER;
  BEGIN
    start := Modules.AllocPtr;
    row := start + SYSTEM.SIZE(Modules.ModDesc);
    IF (Modules.root.num <= StockSlots) & (start + ExtraTableBytes <= StandardStackTop - Kernel.stackSize) THEN
      FOR address := start TO row - 4 BY 4 DO SYSTEM.PUT(address, 0) END;
      block := SYSTEM.VAL(Modules.Module, start);
      block.next := Modules.root;
      block.num := (row - Modules.MTOrg) DIV 4;
      SYSTEM.PUT(SYSTEM.ADR(Modules.root), start);
      SYSTEM.PUT(SYSTEM.ADR(Modules.AllocPtr), start + ExtraTableBytes)
    END
  END ExtendModuleTable;

BEGIN
  isStock := Word(StackLimitAddress) = 0;
  IF isStock THEN ExtendModuleTable END;
  Texts.OpenWriter(log)
END CompilerErrors.
