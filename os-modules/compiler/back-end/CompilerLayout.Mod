(** Turns the parts of a procedure into one row of words: drops the comparisons whose outcome the
    flags already hold, orders the parts so that few jumps remain, and adds the branches. *)
MODULE CompilerLayout;
  IMPORT IR := CompilerIR, Unit := CompilerUnit, Code := CompilerCode, Liveness := CompilerLiveness,
    Frames := CompilerFrames, SourceMap := CompilerSourceMap, Linker := CompilerLinker;

  CONST
    (* What the flags tell: nothing, N and Z of a register, or all of a Compare without its first register. *)
    Unknown = -1;
    Nothing = Code.BranchBy + Code.Never * Code.FieldA;
    MaxCopied = 3;     (* words of a loop's test *)
    FramePlaces = 16;  (* in the source map, places of the return address from here on are in the frame *)

  (* Flags *)

  PROCEDURE FlagsAtStart(part: Code.Part): INTEGER;
    VAR flags: INTEGER;
  BEGIN
    flags := Unknown;
    IF (part.first # NIL) & (part.block.loop # part.block) THEN
      flags := part.first.flags;
      IF (part.second # NIL) & (part.second.flags # flags) THEN flags := Unknown END
    END
    RETURN flags
  END FlagsAtStart;

  (* Tells whether a word would wait a full turn of its unit behind the word before. *)
  PROCEDURE Waits(before, word: INTEGER): BOOLEAN;
    RETURN (word >= 0) & (before >= 0) & (ASR(word, 16) MOD 16 = ASR(before, 16) MOD 16)
      & (ASR(word, 16) MOD 16 IN {ASR(Code.Mul, 16), ASR(Code.Div, 16), ASR(Code.Fml, 16), ASR(Code.Fdv, 16)})
  END Waits;

  (* Completes the offsets of homes, omits comparisons, and parts instructions that would wait. *)
  PROCEDURE Polish(part: Code.Part; isVerbatim: BOOLEAN);
    VAR this, next: Code.Instruction; flags, register, compared: INTEGER;
  BEGIN
    flags := FlagsAtStart(part);
    this := part.head;
    WHILE this # NIL DO
      next := this.next;
      IF this.home # NIL THEN INC(this.word, this.home.offset) END;
      register := ASR(this.word, 24) MOD 16;
      IF this.kind = Code.Writes THEN
        flags := register;
        IF (next # NIL) & Waits(this.word, next.word) THEN
          Code.SetPart(part);
          Code.SetLine(this.line);
          this := Code.Insert(this, Code.Quiet, Nothing)
        END
      ELSIF (this.kind = Code.Compare) OR (this.kind = Code.Test) THEN
        compared := this.word - register * Code.FieldA;
        IF ~isVerbatim & ((flags = compared) OR (this.kind = Code.Test) & (flags = register)) THEN
          this.kind := Code.Omitted
        ELSE
          flags := compared
        END
      ELSIF this.kind # Code.Quiet THEN
        flags := Unknown
      END;
      this := next
    END;
    part.flags := flags
  END Polish;

  (* The order of the parts *)

  (* Tells whether part is one return or trap, which can take the place of any branch to it. *)
  PROCEDURE IsInstant(part: Code.Part): BOOLEAN;
    RETURN (part.head # NIL) & (part.head.kind = Code.Final)
  END IsInstant;

  PROCEDURE IsHeader(part: Code.Part): BOOLEAN;
    RETURN part.block.loop = part.block
  END IsHeader;

  PROCEDURE Target(part: Code.Part): Code.Part;
  BEGIN
    IF ~IsHeader(part) THEN part := part.target END
    RETURN part
  END Target;

  (* Leads branches past the parts that need no place of their own, and takes those off the list. *)
  PROCEDURE Thread;
    VAR part, next, epilogue: Code.Part;
  BEGIN
    next := NIL;
    epilogue := NIL;
    part := Code.last;
    REPEAT
      part.target := part;
      IF part.yes # NIL THEN part.yes := Target(part.yes) END;
      IF part.no # NIL THEN
        part.no := Target(part.no);
        IF part.condition = Code.Always THEN part.no := part.yes END;
        IF part.condition = Code.Never THEN part.yes := part.no END
      END;
      IF part.no = part.yes THEN part.no := NIL END;
      IF (part # Code.entry) & ~IsHeader(part) THEN
        IF (part.head = NIL) & (part.no = NIL) THEN
          part.target := part.yes
        ELSIF (Code.OnlyLeaves IN part.marks) & (epilogue # NIL) THEN
          part.target := epilogue
        ELSIF Code.OnlyLeaves IN part.marks THEN
          epilogue := part
        END
      END;
      IF (part = Code.entry) OR IsHeader(part) OR (part.target = part) & ~IsInstant(part) THEN
        part.next := next;
        IF next # NIL THEN next.previous := part END;
        next := part
      END;
      part := part.previous
    UNTIL part = NIL
  END Thread;

  (* Tells whether part either leaves the loop for `behind`, or goes on to the next part. *)
  PROCEDURE LeavesTo(part, behind: Code.Part): BOOLEAN;
    RETURN (part.no # NIL)
      & ((part.yes = part.next) & (part.no = behind) OR (part.no = part.next) & (part.yes = behind))
  END LeavesTo;

  (* Moves the end of a loop, from behind its last exit to its closing jump, in front of its header. *)
  PROCEDURE Rotate(last: Code.Part);
    VAR header, exit, first, behind: Code.Part;
  BEGIN
    header := last.yes;
    behind := last.next;
    exit := last;
    WHILE (exit # header) & ~LeavesTo(exit, behind) DO exit := exit.previous END;
    IF LeavesTo(exit, behind) THEN
      first := exit.next;
      exit.next := behind;
      behind.previous := exit;
      first.previous := header.previous;
      header.previous.next := first;
      last.next := header;
      header.previous := last
    END
  END Rotate;

  PROCEDURE RotateLoops;
    VAR part, next: Code.Part;
  BEGIN
    part := Code.entry;
    WHILE part.next # NIL DO
      next := part.next;
      IF (part.no = NIL) & (part.yes # NIL) & (part.yes.block.number < part.block.number)
        & (next.block.number > part.yes.block.last.number)
      THEN
        Rotate(part)
      END;
      part := next
    END
  END RotateLoops;

  (* Tells whether part is a short way round a loop, and stands between the loop and what follows it. *)
  PROCEDURE SkipsLoop(part: Code.Part): BOOLEAN;
    VAR before: Code.Part;
  BEGIN
    before := part.previous
    RETURN (part.no = NIL) & (part.yes = part.next) & (before.block.depth > part.block.depth)
      & (before.yes # part) & (before.no # part) & ((before.yes = part.next) OR (before.no = part.next))
  END SkipsLoop;

  (* Loops mostly run, so the ways round them go to the end. *)
  PROCEDURE MoveAside;
    VAR part, next, first, last: Code.Part;
  BEGIN
    first := NIL;
    last := NIL;
    part := Code.entry;
    WHILE part.next # NIL DO
      next := part.next;
      IF (part # Code.entry) & SkipsLoop(part) THEN
        part.previous.next := next;
        next.previous := part.previous;
        part.next := NIL;
        IF first = NIL THEN first := part ELSE last.next := part END;
        last := part
      END;
      part := next
    END;
    part.next := first
  END MoveAside;

  (* Tells whether part is a few instructions that decide whether its loop goes on. *)
  PROCEDURE IsShortTest(part: Code.Part): BOOLEAN;
    VAR this: Code.Instruction; words: INTEGER;
  BEGIN
    words := 0;
    this := part.head;
    WHILE (this # NIL) & (words <= MaxCopied) DO
      IF this.kind = Code.Opaque THEN INC(words, MaxCopied) END;
      IF this.kind # Code.Omitted THEN INC(words) END;
      this := this.next
    END
    RETURN (words <= MaxCopied) & (part.no # NIL)
      & ((part.yes.block.depth < part.block.depth) # (part.no.block.depth < part.block.depth))
  END IsShortTest;

  (* Within a loop, a copy of its test takes the place of a jump there. *)
  PROCEDURE CopyTests;
    VAR part, test: Code.Part; this: Code.Instruction;
  BEGIN
    part := Code.entry;
    REPEAT
      test := part.yes;
      IF (part.block.loop # NIL) & (test # NIL) & (part.no = NIL) & (test # part.next)
        & (test.block.loop = part.block.loop) & IsShortTest(test)
      THEN
        Code.SetPart(part);
        this := test.head;
        WHILE this # NIL DO
          Code.SetLine(this.line);
          Code.Put(this.kind, this.word);
          this := this.next
        END;
        part.condition := test.condition;
        part.yes := test.yes;
        part.no := test.no
      END;
      part := part.next
    UNTIL part = NIL
  END CopyTests;

  (* Branches *)

  (* Ends the current part with a branch of the kind ToYes or ToNo. *)
  PROCEDURE Branch(kind, condition: INTEGER; target: Code.Part);
    VAR word: INTEGER;
  BEGIN
    IF IsInstant(target) & ~IsHeader(target) THEN
      word := target.head.word;
      IF word - word MOD Code.FieldA = Code.PrivateLeave THEN
        INC(word, (condition - Code.Always) * Code.FieldB)
      ELSE
        INC(word, (condition - Code.Always) * Code.FieldA)
      END;
      Code.Put(Code.Quiet, word);
      Code.part.tail.line := target.head.line
    ELSE
      Code.Put(kind, Code.BranchBy + condition * Code.FieldA)
    END
  END Branch;

  PROCEDURE AddBranches(part: Code.Part);
    VAR yes, no: Code.Part;
  BEGIN
    yes := part.yes;
    no := part.no;
    Code.SetPart(part);
    Code.SetLine(part.block.tail.line);
    IF no = NIL THEN
      IF yes # part.next THEN Branch(Code.ToYes, Code.Always, yes) END
    ELSIF (yes = part.next) OR (no # part.next) & (no.block.depth > yes.block.depth) THEN
      Branch(Code.ToNo, Code.Negated(part.condition), no);
      IF yes # part.next THEN Branch(Code.ToYes, Code.Always, yes) END
    ELSE
      Branch(Code.ToYes, part.condition, yes);
      IF no # part.next THEN Branch(Code.ToNo, Code.Always, no) END
    END
  END AddBranches;

  (* Puts links of both fixup chains behind place, and a jump over them. Yields the last new word. *)
  PROCEDURE Bridge(part: Code.Part; place: Code.Instruction; VAR address: INTEGER): Code.Instruction;
    VAR links: INTEGER;
  BEGIN
    links := 1 + ORD(Unit.importCount > 0);
    INC(address, 1 + links);
    Code.SetPart(part);
    Code.SetLine(place.line);
    place := Code.Insert(place, Code.Quiet, Code.BranchBy + Code.Always * Code.FieldA + links);
    IF links > 1 THEN place := Code.Insert(place, Code.Quiet, Linker.IdleCall) END
    RETURN Code.Insert(place, Code.Quiet, Linker.IdleLoad)
  END Bridge;

  PROCEDURE AssignAddresses;
    VAR part: Code.Part; this: Code.Instruction; address, nextBridge: INTEGER;
  BEGIN
    address := 0;
    nextBridge := Linker.BridgedGap;
    part := Code.entry;
    REPEAT
      IF part.yes # NIL THEN AddBranches(part) END;
      part.address := address;
      this := part.head;
      WHILE this # NIL DO
        IF this.kind # Code.Omitted THEN INC(address) END;
        IF (address >= nextBridge) & ~Unit.bare & ((this.next = NIL) OR ~this.next.attached) THEN
          nextBridge := address + Linker.BridgedGap;
          this := Bridge(part, this, address)
        END;
        this := this.next
      END;
      part := part.next
    UNTIL part = NIL
  END AssignAddresses;

  PROCEDURE DescribeFrame(part: Code.Part; address: INTEGER);
  BEGIN
    IF Code.Framed IN part.marks THEN
      SourceMap.AddFrame(address, Frames.bytes DIV 4, FramePlaces + Frames.linkOffset DIV 4)
    ELSE
      SourceMap.AddFrame(address, 0, Frames.keeper)
    END
  END DescribeFrame;

  PROCEDURE Write;
    VAR part: Code.Part; this: Code.Instruction; address, kind, line, lineStart: INTEGER; framed: BOOLEAN;
  BEGIN
    part := Code.entry;
    IF Frames.probeWords > 0 THEN SourceMap.AddFrame(0, 1, FramePlaces) END;
    DescribeFrame(part, Frames.probeWords);
    framed := Code.Framed IN part.marks;
    address := 0;
    line := 0;
    lineStart := 0;
    REPEAT
      this := part.head;
      IF (this # NIL) & (framed # (Code.Framed IN part.marks)) THEN
        framed := ~framed;
        DescribeFrame(part, address)
      END;
      WHILE this # NIL DO
        kind := this.kind;
        IF kind # Code.Omitted THEN
          IF this.line # line THEN
            SourceMap.AddLine(address - lineStart, line);
            line := this.line;
            lineStart := address
          END;
          INC(address);
          IF kind = Code.ToYes THEN
            INC(this.word, (part.yes.address - address) MOD Code.FieldA)
          ELSIF kind = Code.ToNo THEN
            INC(this.word, (part.no.address - address) MOD Code.FieldA)
          END;
          Linker.Put(this)
        END;
        this := this.next
      END;
      part := part.next
    UNTIL part = NIL;
    SourceMap.AddLine(address - lineStart, line)
  END Write;

  (** Hands the code of the parts to CompilerLinker. *)
  PROCEDURE Assemble*(routine: IR.Routine);
    VAR part: Code.Part;
  BEGIN
    part := Code.entry;
    REPEAT
      Polish(part, IR.Verbatim IN routine.properties);
      part := part.next
    UNTIL part = NIL;
    Thread;
    IF Liveness.hasLoops THEN
      RotateLoops;
      MoveAside;
      CopyTests
    END;
    AssignAddresses;
    Linker.Begin(routine);
    SourceMap.Begin(routine);
    Write
  END Assemble;

END CompilerLayout.
