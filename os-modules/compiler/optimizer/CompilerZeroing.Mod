(** Makes the variables that stay in the frame start as zeros. For those that become values,
    CompilerLocals sees to that.

    A word is cleared only if it may be read before it is written. To pass on an address counts as reading
    all of the variable. The clearing stands in the last block outside loops that comes before every use,
    so that other paths need neither it nor the frame. *)
MODULE CompilerZeroing;
  IMPORT SYSTEM, IR := CompilerIR, Flow := CompilerFlow, Algebra := CompilerAlgebra, Memory := CompilerMemory;

  CONST
    Rest = 31;  (* in a set of a variable's words: this one and all behind it *)
    AllWords = {0 .. Rest};
    MaxUnrolled = 13;  (* the words that are cleared without a loop *)
    RoundBytes = 16;

  (* The field node of a declared local that is used leads to a fact, a node in no list. Its block comes
     before all uses so far, and its low is the set of words to clear. Behind it follow, by next, facts whose
     low is the set of words that are written in all that their block dominates, the latest first. *)

  PROCEDURE Words(fact: IR.Node): SET;
    RETURN SYSTEM.VAL(SET, fact.low)
  END Words;

  PROCEDURE NewFact(block: IR.Block; words: SET; next: IR.Node): IR.Node;
    VAR fact: IR.Node;
  BEGIN
    fact := IR.NewNode(IR.Store, NIL, NIL, 0, 0);
    fact.block := block;
    fact.low := ORD(words);
    fact.next := next
    RETURN fact
  END NewFact;

  PROCEDURE IsDeclared(symbol: IR.Symbol): BOOLEAN;
    RETURN (symbol # NIL) & (IR.Declared IN symbol.properties)
  END IsDeclared;

  (* Notes that block uses local. It reads some words, and then writes some. *)
  PROCEDURE Use(local: IR.Symbol; block: IR.Block; reads, writes: SET);
    VAR summary, fact: IR.Node; written: SET;
  BEGIN
    IF local.node = NIL THEN local.node := NewFact(block, {}, NIL) END;
    summary := local.node;
    WHILE ~Flow.Dominates(summary.block, block) OR (summary.block.loop # NIL) DO
      summary.block := summary.block.dominator
    END;
    WHILE (summary.next # NIL) & ~Flow.Dominates(summary.next.block, block) DO
      fact := summary.next;
      summary.next := fact.next;
      IR.Recycle(fact)
    END;
    IF summary.next = NIL THEN written := {} ELSE written := Words(summary.next) END;
    summary.low := ORD(Words(summary) + (reads - written));
    IF writes - written # {} THEN summary.next := NewFact(block, written + writes, summary.next) END
  END Use;

  (* Tells whether operand is the address of a declared local, or of a part of it. *)
  PROCEDURE IsAddress(operand: IR.Node): BOOLEAN;
    RETURN (operand # NIL) & (operand.op = IR.Address) & IsDeclared(operand.symbol)
  END IsAddress;

  PROCEDURE IsConstant(node: IR.Node; value: INTEGER): BOOLEAN;
    RETURN (node.op = IR.Const) & (node.value = value)
  END IsConstant;

  (* Tells whether counter runs from 0 to count - 1 in the loop of its block, which has no other exit. *)
  PROCEDURE Counts(counter: IR.Node; count: INTEGER): BOOLEAN;
    VAR header, block: IR.Block; test: IR.Node; relation: INTEGER;
  BEGIN
    header := counter.block;
    block := header;
    WHILE (block # header.last) & Flow.InLoop(header, block.yes)
      & ((block.no = NIL) OR Flow.InLoop(header, block.no))
    DO
      block := block.next
    END;
    test := block.tail;
    relation := test.relation;
    IF block.yes # header THEN relation := IR.Negated(relation) END
    RETURN (block = header.second) & (test.op = IR.Branch) & (test.a = counter.b) & IsConstant(counter.a, 0)
      & (test.a.op = IR.Add) & (test.a.a = counter) & IsConstant(test.a.b, 1)
      & ((relation = IR.AtMost) & IsConstant(test.b, count - 1) OR (relation = IR.Less) & IsConstant(test.b, count))
  END Counts;

  (* Tells whether store has written all of its variable when its loop ends. *)
  PROCEDURE Fills(store: IR.Node): BOOLEAN;
    VAR header: IR.Block; index: IR.Node; width: INTEGER;
  BEGIN
    header := store.block.loop;
    width := Memory.Width(store);
    index := NIL;
    IF (header # NIL) & (store.value = 0) & (store.a.op = IR.Add) & (store.a.a.op = IR.Frame) THEN
      index := store.a.b;
      IF width = 1 THEN
        (* the index is the distance *)
      ELSIF (index.op = IR.Lsl) & IsConstant(index.b, 2) THEN
        index := index.a
      ELSE
        index := NIL
      END
    END
    RETURN (index # NIL) & (index.op = IR.Phi) & (index.block = header) & Flow.Dominates(store.block, header.second)
      & Counts(index, store.symbol.size DIV width)
  END Fills;

  PROCEDURE VisitAccess(access: IR.Node);
    VAR local: IR.Symbol; word: INTEGER; words: SET;
  BEGIN
    local := access.symbol;
    word := access.value DIV 4;
    IF (word < 0) OR (word > Rest) THEN word := Rest END;
    IF access.a = NIL THEN words := {word} ELSE words := AllWords END;
    IF access.op = IR.Load THEN
      Use(local, access.block, words, {})
    ELSIF (access.a = NIL) & (word < Rest) & ((Memory.Width(access) = 4) OR (local.size = 1)) THEN
      Use(local, access.block, {}, words)
    ELSE
      Use(local, access.block, {}, {});
      IF (access.a # NIL) & Fills(access) THEN
        access.link := access.block.loop.second.node;
        access.block.loop.second.node := access
      END
    END
  END VisitAccess;

  (* Notes the uses in block. Its field node lists, by link, the Stores that fill their variables in the
     loop that it ends. *)
  PROCEDURE Visit(block: IR.Block);
    VAR node, next: IR.Node; user: IR.Block;
  BEGIN
    next := block.head;
    REPEAT
      node := next;
      next := node.next;
      IF node.op = IR.Phi THEN user := block.dominator ELSE user := block END;
      IF IsAddress(node.a) THEN Use(node.a.symbol, user, AllWords, {}) END;
      IF IsAddress(node.b) THEN Use(node.b.symbol, user, AllWords, {}) END;
      IF ~IsDeclared(node.symbol) THEN
        (* it is no use *)
      ELSIF node.op = IR.Machine THEN
        Use(node.symbol, block, {}, AllWords);
        IR.Unlink(node);
        IR.Recycle(node)
      ELSE
        VisitAccess(node)
      END
    UNTIL next = NIL;
    node := block.node;
    WHILE node # NIL DO
      Use(node.symbol, block, {}, AllWords);
      node := node.link
    END
  END Visit;

  PROCEDURE ClearWord(place: IR.Node; local: IR.Symbol; address: IR.Node; offset: INTEGER);
  BEGIN
    IR.StoreBefore(place, local, Algebra.Constant(0));
    place.previous.a := address;
    place.previous.value := offset;
    IF address # NIL THEN place.previous.reach := IR.Displaced END
  END ClearWord;

  (* Puts a loop before place that clears a multiple of RoundBytes from the offset first on. *)
  PROCEDURE ClearInLoop(place: IR.Node; local: IR.Symbol; first, bytes: INTEGER);
    VAR frame, end, address, test: IR.Node; loop, rest: IR.Block; offset: INTEGER;
  BEGIN
    frame := Algebra.Leaf(IR.Frame, 0, NIL);
    end := Algebra.Make(place, IR.Add, frame, Algebra.Constant(bytes));
    loop := Flow.SplitBlock(place);
    rest := Flow.SplitBlock(place);
    test := loop.tail;
    address := Algebra.NewPhi(loop, frame, NIL, IR.Words);
    FOR offset := 0 TO RoundBytes - 4 BY 4 DO ClearWord(test, local, address, first + offset) END;
    address.b := Algebra.Make(test, IR.Add, address, Algebra.Constant(RoundBytes));
    test.op := IR.Branch;
    test.relation := IR.Unequal;
    test.a := address.b;
    test.b := end;
    loop.second := loop;
    loop.yes := loop;
    loop.no := rest
  END ClearInLoop;

  (* Clears these words of local before place, and tells whether that took a loop. *)
  PROCEDURE Clear(place: IR.Node; local: IR.Symbol; words: SET): BOOLEAN;
    VAR first, end, word, bytes: INTEGER; loops: BOOLEAN;
  BEGIN
    first := 0;
    WHILE ~(first IN words) DO INC(first) END;
    end := (local.size + 3) DIV 4;
    IF (end > Rest) & ~(Rest IN words) THEN end := Rest END;
    WHILE (end <= Rest) & (end > first) & ~(end - 1 IN words) DO DEC(end) END;
    loops := end - first > MaxUnrolled;
    IF loops THEN
      bytes := 4 * (end - first) DIV RoundBytes * RoundBytes;
      ClearInLoop(place, local, 4 * first, bytes);
      INC(first, bytes DIV 4)
    END;
    FOR word := first TO end - 1 DO
      IF (word > Rest) OR (word IN words) THEN ClearWord(place, local, NIL, 4 * word) END
    END
    RETURN loops
  END Clear;

  (* The first node of block that need not stay at its start. SYSTEM.REG in a first statement must find
     the registers as they were. *)
  PROCEDURE Start(block: IR.Block): IR.Node;
    VAR node: IR.Node;
  BEGIN
    node := block.head;
    WHILE (node.op = IR.Phi) OR (node.op = IR.Param)
      OR (node.op = IR.Store) & (node.b.op = IR.Param) & (node.a = NIL) & ~IsDeclared(node.symbol)
      OR (node.op = IR.Machine) & (node.value = IR.ReadRegister)
    DO
      node := node.next
    END
    RETURN node
  END Start;

  (** Runs the pass. The blocks must be in order, and are so again. No operand may be a Copy. *)
  PROCEDURE Insert*(routine: IR.Routine);
    VAR local: IR.Symbol; block: IR.Block; fact: IR.Node; found, loops: BOOLEAN;
  BEGIN
    found := FALSE;
    local := routine.locals;
    WHILE local # NIL DO
      local.node := NIL;
      IF IsDeclared(local) THEN found := TRUE END;
      local := local.next
    END;
    IF found THEN
      block := routine.entry;
      REPEAT
        block.node := NIL;
        block := block.next
      UNTIL block = NIL;
      block := routine.entry;
      REPEAT
        Visit(block);
        block := block.next
      UNTIL block = NIL
    END;

    loops := FALSE;
    local := routine.locals;
    WHILE local # NIL DO
      fact := local.node;
      IF (fact # NIL) & (Words(fact) # {}) THEN
        IF IR.Verbatim IN routine.properties THEN fact.block := routine.entry END;  (* before flags and R14 are set *)
        IF Clear(Start(fact.block), local, Words(fact)) THEN loops := TRUE END
      END;
      WHILE local.node # NIL DO
        fact := local.node;
        local.node := fact.next;
        IR.Recycle(fact)
      END;
      local := local.next
    END;
    IF loops THEN Flow.Order(routine) END
  END Insert;

END CompilerZeroing.
