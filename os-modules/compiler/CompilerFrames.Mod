(** The stack frame of a procedure, and the code that makes, checks and removes it.

    From R14 upwards a frame holds the argument words that are passed beyond the registers, the return
    address, the locals, the homes of values, and what an interrupt handler saves. Only the paths that
    need the frame make it; the others keep the return address in a register. *)
MODULE CompilerFrames;
  IMPORT Errors := CompilerErrors, IR := CompilerIR, Unit := CompilerUnit, Code := CompilerCode,
    Liveness := CompilerLiveness;

  CONST
    (* The stack check, as in docs/extensions.md. *)
    UncheckedBytes = 512; ProbedBytes = 4096; StackLimit = -4; StackTrap = 8;

    HugeLocals = 40000H;  (* behind more, the homes would be out of an instruction's reach *)
    HugeHomes = 10000H;   (* the room that they then get in front of the locals *)
    MaxBytes = 1000000H;
    LargestStep = 0FFFCH;
    MaxPrologues = 3;
    BareStack = -64;
    ReturnFromInterrupt = 0C7000010H;
    Keepers = {4 .. 11};  (* may hold a return address: a trap's report has no others *)

  VAR
    bytes*: INTEGER;
    linkOffset*: INTEGER;
    keeper*: INTEGER;      (** The register with the return address, in the parts without the frame. *)
    probeWords*: INTEGER;  (** The first words of the code check a large frame from a frame of one word. *)
    top*: Code.Home;       (** Its offset is the size of the frame. *)
    isHuge*: BOOLEAN;      (** The size is then known from the start. *)

    routine: IR.Routine;
    homesEnd, savedOffset: INTEGER;
    saved: SET;            (* by an interrupt handler *)
    calleeBytes: INTEGER;  (* the most that a callee takes without a check *)
    checks: BOOLEAN;

  (** Gives the locals of a procedure their offsets. *)
  PROCEDURE Begin*(procedure: IR.Routine);
    VAR local: IR.Symbol; size: INTEGER;
  BEGIN
    routine := procedure;
    calleeBytes := 0;
    checks := FALSE;
    top := Code.NewHome();
    linkOffset := 4 * Liveness.outgoingWords;
    size := 0;
    local := routine.locals;
    WHILE local # NIL DO
      local.offset := size;
      INC(size, (local.size + 3) DIV 4 * 4);
      IF size > MaxBytes THEN
        Errors.Detail(routine.name);
        Errors.Fail("the variables of `%` take more than the 16 MiB that the machine can address")
      END;
      local := local.next
    END;
    isHuge := size > HugeLocals;
    bytes := linkOffset + 4 + ORD(isHuge) * HugeHomes;
    local := routine.locals;
    WHILE local # NIL DO
      INC(local.offset, bytes);
      local := local.next
    END;
    INC(bytes, size);
    IF isHuge THEN homesEnd := linkOffset + 4 ELSE homesEnd := bytes END
  END Begin;

  (** Notes a call of one of the module's procedures or, with NIL, through a variable. *)
  PROCEDURE NoteCall*(callee: IR.Routine);
  BEGIN
    IF (callee = NIL) OR (Code.Stack IN callee.clobbered) THEN  (* it has no code yet, so it may recurse *)
      checks := TRUE
    ELSIF callee.stackBytes > calleeBytes THEN
      calleeBytes := callee.stackBytes
    END
  END NoteCall;

  (** Tells whether this is the body of a MODULE*, which has no caller. *)
  PROCEDURE IsBareBody*(): BOOLEAN;
    RETURN Unit.bare & (IR.Body IN routine.properties)
  END IsBareBody;

  (* Homes *)

  (* Stores value as late as possible before all its loads, but in as few loops as possible. *)
  PROCEDURE Spill(value: Code.Value);
    VAR block: IR.Block; part, best: Code.Part; place: Code.Instruction; register, depth, r: INTEGER;
  BEGIN
    best := value.part;
    place := value.definition;
    register := value.born;
    depth := best.block.depth + 1;
    block := value.reloaded;
    WHILE block # value.part.block DO
      IF (block.depth < depth) & ((block.loop = NIL) OR (block.loop.number <= value.part.block.number)) THEN
        part := Code.PartOf(block);
        FOR r := 0 TO Code.RegisterCount - 1 DO
          IF (r IN part.entry.occupied) & (part.entry.holder[r] = value) THEN
            best := part;
            place := NIL;
            register := r;
            depth := block.depth
          END
        END
      END;
      block := block.dominator
    END;
    Code.SetPart(best);
    IF place # NIL THEN
      Code.SetLine(place.line)
    ELSIF best.head # NIL THEN
      Code.SetLine(best.head.line)
    ELSE
      Code.SetLine(best.block.tail.line)
    END;
    place := Code.Insert(place, Code.Quiet, Code.Store + register * Code.FieldA + Code.Frame() * Code.FieldB);
    place.home := value.home
  END Spill;

  (* A home takes the word of another whose use has ended. *)
  PROCEDURE PlaceHomes;
    VAR value: Code.Value; home, word, words: Code.Home;
  BEGIN
    value := Code.values;
    WHILE value # NIL DO
      IF (value.reloaded # NIL) & (value.born # Code.None) THEN Spill(value) END;
      value := value.next
    END;
    words := NIL;
    home := Code.homes;
    WHILE home # NIL DO
      IF home.needed THEN
        word := words;
        WHILE (word # NIL) & (word.last >= home.first) DO word := word.link END;
        IF word # NIL THEN
          home.offset := word.offset;
          word.last := home.last
        ELSE
          home.offset := homesEnd;
          INC(homesEnd, 4);
          home.link := words;
          words := home
        END
      END;
      home := home.next
    END
  END PlaceHomes;

  (* The parts that run with the frame *)

  PROCEDURE IsFramed(part: Code.Part): BOOLEAN;
    RETURN Code.Framed IN part.marks
  END IsFramed;

  PROCEDURE MakesFrame(part: Code.Part): BOOLEAN;
    RETURN IsFramed(part) & ((part.first = NIL) OR (part.second = NIL) & ~IsFramed(part.first))
  END MakesFrame;

  (* Spreads the mark to all that follows a framed part, and to each part that only leads to such. *)
  PROCEDURE Spread;
    VAR part, yes, no: Code.Part; changed: BOOLEAN;
  BEGIN
    REPEAT
      part := Code.entry;
      REPEAT
        IF Keepers - part.written = {} THEN INCL(part.marks, Code.Framed) END;
        IF IsFramed(part) & (part.yes # NIL) THEN
          INCL(part.yes.marks, Code.Framed);
          IF part.no # NIL THEN INCL(part.no.marks, Code.Framed) END
        END;
        part := part.next
      UNTIL part = NIL;
      changed := FALSE;
      part := Code.last;
      REPEAT
        yes := part.yes;
        no := part.no;
        IF no = NIL THEN no := yes END;
        IF ~IsFramed(part) & (yes # NIL) & (IsFramed(yes) OR IsFramed(no))
          & (yes.marks * {Code.Framed, Code.Stops} # {}) & (no.marks * {Code.Framed, Code.Stops} # {})
        THEN
          INCL(part.marks, Code.Framed);
          changed := TRUE
        END;
        part := part.previous
      UNTIL part = NIL
    UNTIL ~changed OR IsFramed(Code.entry)
  END Spread;

  (* Finds the keeper, and tells whether it pays to leave some parts without the frame. *)
  PROCEDURE FindKeeper(): BOOLEAN;
    VAR part: Code.Part; taken: SET; prologues: INTEGER; returns: BOOLEAN;
  BEGIN
    taken := {};
    IF routine.size > 0 THEN taken := {0 .. routine.size MOD 32 - 1} END;
    IF routine.size > Code.ArgumentCount THEN taken := Keepers END;
    prologues := 0;
    returns := FALSE;
    part := Code.entry;
    REPEAT
      IF ~IsFramed(part) THEN
        taken := taken + part.written;
        IF part.block.loop # NIL THEN INCL(taken, Code.Link) END;  (* the break key makes loops trap *)
        IF Code.Returns IN part.marks THEN returns := TRUE END
      ELSIF MakesFrame(part) THEN
        INC(prologues)
      END;
      part := part.next
    UNTIL part = NIL;
    keeper := Code.Link;
    IF Code.Link IN taken THEN
      keeper := 0;
      WHILE (keeper < Code.RegisterCount) & ~(keeper IN Keepers - taken) DO INC(keeper) END
    END
    RETURN (keeper # Code.RegisterCount) & (returns OR (prologues = 0)) & (prologues <= MaxPrologues)
  END FindKeeper;

  PROCEDURE ChooseFramed;
    VAR part: Code.Part; everywhere: BOOLEAN;
  BEGIN
    everywhere := (bytes > ProbedBytes) OR (routine.properties * {IR.Interrupt, IR.Verbatim} # {}) OR IsBareBody();
    IF ~everywhere THEN
      Spread;
      everywhere := IsFramed(Code.entry) OR ~FindKeeper()
    END;
    IF everywhere THEN
      keeper := Code.Link;
      part := Code.entry;
      REPEAT
        INCL(part.marks, Code.Framed);
        part := part.next
      UNTIL part = NIL
    END
  END ChooseFramed;

  (* Prologues and epilogues *)

  (* Adds to a register or subtracts from it without the help of another. *)
  PROCEDURE Step(op, register, amount: INTEGER);
  BEGIN
    WHILE amount > LargestStep DO
      Code.ComputeWith(op, register, register, LargestStep);
      DEC(amount, LargestStep)
    END;
    IF amount > 0 THEN Code.ComputeWith(op, register, register, amount) END
  END Step;

  (* Traps unless the stack has so many bytes more above its limit. *)
  PROCEDURE CheckStack(more: INTEGER);
  BEGIN
    Code.Access(Code.Load, Code.Link, Code.Table, StackLimit);
    Step(Code.Add, Code.Link, more);
    Code.Compute(Code.Sub, Code.Link, Code.Stack, Code.Link);
    Code.Trap(Code.Less, StackTrap)
  END CheckStack;

  PROCEDURE Probe;
    VAR instruction: Code.Instruction;
  BEGIN
    Step(Code.Sub, Code.Stack, 4);
    Code.Access(Code.Store, Code.Link, Code.Stack, 0);
    CheckStack(bytes - 4);
    Code.Access(Code.Load, Code.Link, Code.Stack, 0);
    Step(Code.Add, Code.Stack, 4);
    instruction := Code.part.head;
    REPEAT
      INC(probeWords);
      instruction := instruction.next
    UNTIL instruction = NIL
  END Probe;

  (* Stores or loads what an interrupt handler saves. H passes through the link register. *)
  PROCEDURE Transfer(op: INTEGER);
    VAR register, offset: INTEGER;
  BEGIN
    offset := savedOffset;
    FOR register := 0 TO Code.Base DO
      IF register IN saved THEN
        IF register # Code.H THEN
          Code.Access(op, register, Code.Stack, offset)
        ELSIF op = Code.Store THEN
          Code.Compute(Code.Mov + Code.BitU, Code.Link, 0, 0);
          Code.Access(op, Code.Link, Code.Stack, offset)
        ELSE
          Code.Access(op, Code.Link, Code.Stack, offset);
          Code.ComputeWith(Code.Div, Code.Link, Code.Link, 0)  (* this leaves the dividend in H *)
        END;
        INC(offset, 4)
      END
    END
  END Transfer;

  PROCEDURE Prologue;
  BEGIN
    IF IsBareBody() THEN
      Code.SetConstant(Code.Stack, BareStack);
      Step(Code.Sub, Code.Stack, bytes)
    ELSE
      IF checks & (bytes > ProbedBytes) THEN Probe END;
      Step(Code.Sub, Code.Stack, bytes);
      Code.Access(Code.Store, keeper, Code.Stack, linkOffset);
      IF saved # {} THEN Transfer(Code.Store) END;
      IF checks & (bytes <= ProbedBytes) THEN CheckStack(0) END
    END
  END Prologue;

  (* Puts the prologue, or the move to the keeper, in front of the code of part. *)
  PROCEDURE Open(part: Code.Part);
    VAR head, tail: Code.Instruction;
  BEGIN
    head := part.head;
    tail := part.tail;
    part.head := NIL;
    part.tail := NIL;
    Code.SetPart(part);
    Code.SetLine(routine.firstLine MOD 10000H);
    IF IsFramed(part) THEN Prologue ELSE Code.Move(keeper, Code.Link) END;
    IF head # NIL THEN
      part.tail.next := head;
      part.tail := tail
    END
  END Open;

  (* Stock callers count on the flags of a closing addition: see docs/formats.md. *)
  PROCEDURE Epilogue(part: Code.Part);
    CONST Leave = Code.BranchTo + Code.Always * Code.FieldA;
  BEGIN
    Code.SetPart(part);
    Code.SetLine(routine.lastLine MOD 10000H);
    IF IsBareBody() THEN
      Code.SetConstant(Code.Link, 0);
      Code.Put(Code.Final, Leave + Code.Link)
    ELSIF IsFramed(part) THEN
      IF part.head = NIL THEN INCL(part.marks, Code.OnlyLeaves) END;
      IF saved # {} THEN Transfer(Code.Load) END;
      Code.Access(Code.Load, Code.Link, Code.Stack, linkOffset);
      Step(Code.Add, Code.Stack, bytes);
      IF saved # {} THEN Code.Put(Code.Final, ReturnFromInterrupt) ELSE Code.Put(Code.Final, Leave + Code.Link) END
    ELSIF routine.properties * {IR.Exported, IR.Body} # {} THEN
      Code.Put(Code.Opaque, Code.WithConstant(Code.Add, 0, 0, 0));
      Code.Put(Code.Final, Leave + keeper)
    ELSE
      Code.Put(Code.Final, Code.PrivateLeave + Code.Always * Code.FieldB + keeper)
    END
  END Epilogue;

  (* The registers that the code changes. *)
  PROCEDURE Written(): SET;
    VAR part: Code.Part; written: SET;
  BEGIN
    written := {Code.Link};
    IF IR.Function IN routine.properties THEN INCL(written, 0) END;
    part := Code.entry;
    REPEAT
      written := written + part.written;
      IF Code.Stops IN part.marks THEN part.yes := NIL END;
      part := part.next
    UNTIL part = NIL
    RETURN written - {Code.Base, Code.Stack}
  END Written;

  PROCEDURE Measure(written: SET);
    VAR register: INTEGER;
  BEGIN
    saved := {};
    savedOffset := homesEnd;
    IF IR.Interrupt IN routine.properties THEN
      saved := written + {Code.Base};
      FOR register := 0 TO Code.Base DO INC(homesEnd, 4 * ORD(register IN saved)) END
    END;
    IF ~isHuge THEN bytes := homesEnd END;
    IF isHuge & (homesEnd > linkOffset + HugeHomes) OR (homesEnd >= 2 * HugeLocals) THEN
      Errors.Detail(routine.name);
      Errors.Fail("`%` has too many values alive at once")
    END;
    IF IsBareBody() & (bytes = 4) THEN bytes := 0 END;
    top.offset := bytes;
    checks := (checks OR (bytes + calleeBytes > UncheckedBytes)) & ~Unit.bare & (saved = {})
  END Measure;

  (** Completes the code of the parts, and tells callers what the procedure changes and takes. *)
  PROCEDURE Finish*(keepsBase: BOOLEAN);
    VAR part: Code.Part; written: SET; hasFrame: BOOLEAN;
  BEGIN
    PlaceHomes;
    written := Written();
    Measure(written);
    ChooseFramed;
    probeWords := 0;
    hasFrame := FALSE;
    part := Code.entry;
    IF keeper # Code.Link THEN Open(part) END;
    REPEAT
      IF MakesFrame(part) THEN
        Open(part);
        hasFrame := TRUE
      END;
      IF part.marks * {Code.Returns, Code.Stops} = {Code.Returns} THEN Epilogue(part) END;
      part := part.next
    UNTIL part = NIL;
    IF ~keepsBase THEN INCL(written, Code.Base) END;
    routine.clobbered := written + {keeper};
    IF checks & IsFramed(Code.entry) THEN
      routine.stackBytes := 0
    ELSIF hasFrame & ~checks THEN
      routine.stackBytes := bytes + calleeBytes
    ELSE
      routine.stackBytes := calleeBytes
    END
  END Finish;

  PROCEDURE Forget*;
  BEGIN
    routine := NIL;
    top := NIL
  END Forget;

END CompilerFrames.
