(** Lets a loop be left where that is decided. Oberon has no EXIT, so loops end by a flag:

      WHILE ~found & (i < n) DO IF a[i] = x THEN found := TRUE ELSE INC(i) END END

    A block that stores such a constant gets a copy of the short way to its test, and jumps out. The flag
    then no longer changes within the loop, and the later passes drop its test.

    The graph must be the parser's: its variables are in memory, so a new edge needs no Phi. *)
MODULE CompilerExits;
  IMPORT IR := CompilerIR, Flow := CompilerFlow, Algebra := CompilerAlgebra, Memory := CompilerMemory;

  CONST
    MaxNodes = 24;  (* on the way from the store to the test *)
    MaxKnown = 4;

  TYPE
    (* The way on from a block, as far as it has been followed. *)
    Way = RECORD
      known: ARRAY MaxKnown OF IR.Node;  (* Stores of constants that their locals still hold *)
      count: INTEGER;
      first, last: IR.Node;  (* the copies of its nodes *)
      budget: INTEGER        (* of nodes; 0 once the way is given up *)
    END;

  PROCEDURE NoteStore(VAR way: Way; store: IR.Node);
    VAR i: INTEGER; local: IR.Symbol;
  BEGIN
    FOR i := way.count - 1 TO 0 BY -1 DO
      local := way.known[i].symbol;
      IF (local = store.symbol) OR (store.reach # IR.InVariable) & (IR.Addressed IN local.properties) THEN
        DEC(way.count);
        way.known[i] := way.known[way.count]
      END
    END;
    IF (store.a = NIL) & (store.symbol.kind = IR.Local) & (store.b.op = IR.Const) & (way.count < MaxKnown)
      & ((Memory.Width(store) > 1) OR (ASR(store.b.value, 8) = 0))
    THEN
      way.known[way.count] := store;
      INC(way.count)
    END
  END NoteStore;

  (* Starts way at the end of block. *)
  PROCEDURE Begin(VAR way: Way; block: IR.Block);
    VAR node: IR.Node;
  BEGIN
    way.count := 0;
    way.first := NIL;
    way.budget := MaxNodes;
    node := block.head;
    REPEAT
      IF node.op = IR.Store THEN
        NoteStore(way, node)
      ELSIF (node.op = IR.Call) OR (node.op = IR.New) THEN
        way.count := 0
      END;
      node := node.next
    UNTIL node = NIL
  END Begin;

  (* What stands on the way for an operand of user. *)
  PROCEDURE Mapped(operand, user: IR.Node): IR.Node;
  BEGIN
    IF operand # NIL THEN
      IF operand.block = user.block THEN operand := operand.link END;
      INC(operand.uses)
    END
    RETURN operand
  END Mapped;

  (* Takes node along. Its link then leads to its copy, or to the constant that it would load. *)
  PROCEDURE Take(VAR way: Way; node: IR.Node);
    VAR copy: IR.Node; i: INTEGER;
  BEGIN
    i := way.count - 1;
    WHILE (i >= 0) & ~((node.op = IR.Load) & Memory.SamePlace(way.known[i], node)) DO DEC(i) END;
    IF i >= 0 THEN
      node.link := way.known[i].b
    ELSIF (node.op IN {IR.Argument .. IR.New}) OR (node.reach = IR.Anywhere) THEN
      way.budget := 0
    ELSE
      copy := IR.Duplicate(node);
      copy.a := Mapped(node.a, node);
      copy.b := Mapped(node.b, node);
      node.link := copy;
      IF way.first = NIL THEN way.first := copy ELSE way.last.next := copy END;
      way.last := copy;
      IF copy.op = IR.Store THEN NoteStore(way, copy) END
    END
  END Take;

  (* The successor of block that way goes on to. A test that the constants do not decide ends the way. *)
  PROCEDURE Successor(VAR way: Way; block: IR.Block): IR.Block;
    VAR a, b: IR.Node; next: IR.Block;
  BEGIN
    next := block.yes;
    IF block.no # NIL THEN
      a := Mapped(block.tail.a, block.tail);
      b := Mapped(block.tail.b, block.tail);
      IF (a.op # IR.Const) OR (b.op # IR.Const) THEN
        way.budget := 0
      ELSIF ~Algebra.Holds(a.value, block.tail.relation, b.value) THEN
        next := block.no
      END
    END
    RETURN next
  END Successor;

  (* Gives the edge from source to next the copies of way, and leads it to the edge from last to target. *)
  PROCEDURE Redirect(way: Way; source, next, last, target: IR.Block);
    VAR meeting: IR.Block; node, rest: IR.Node;
  BEGIN
    meeting := Flow.SplitEdge(last, target);
    meeting.number := target.number;
    meeting.loop := NIL;
    source := Flow.SplitEdge(source, next);
    source.number := target.number;
    source.loop := NIL;
    rest := way.first;
    WHILE rest # NIL DO
      node := rest;
      rest := node.next;
      IR.InsertBefore(source.tail, node)
    END;
    Flow.RemovePredecessor(next, source);
    source.yes := meeting;
    meeting.second := source
  END Redirect;

  (* Follows the edge from source to next, and tells whether it now leaves the loop. *)
  PROCEDURE Shorten(source, next: IR.Block): BOOLEAN;
    VAR way: Way; block, last: IR.Block; node: IR.Node; leaves: BOOLEAN;
  BEGIN
    Begin(way, source);
    last := NIL;
    block := next;
    WHILE (way.budget > 0) & (block.loop = source.loop) DO
      IF (way.count = 0) OR (block = source) OR ~Flow.IsSelfContained(block) THEN way.budget := 0 END;
      node := block.head;
      WHILE (way.budget > 0) & (node # block.tail) DO
        DEC(way.budget);
        Take(way, node);
        node := node.next
      END;
      DEC(way.budget);
      last := block;
      IF way.budget > 0 THEN block := Successor(way, block) END
    END;
    leaves := (way.budget > 0) & (last # NIL) & ~Flow.InLoop(source.loop, block);
    IF leaves THEN
      Redirect(way, source, next, last, block)
    ELSE
      WHILE way.first # NIL DO
        node := way.first;
        way.first := node.next;
        IR.Recycle(node)
      END
    END
    RETURN leaves
  END Shorten;

  (** Runs the pass. The blocks must be in order, and are so again. *)
  PROCEDURE Hasten*(routine: IR.Routine);
    VAR block: IR.Block; way: Way; counted, changed: BOOLEAN;
  BEGIN
    counted := FALSE;
    changed := FALSE;
    block := routine.entry;
    REPEAT
      IF block.loop # NIL THEN
        Begin(way, block);
        IF (way.count > 0) & (block.yes # block.no) THEN
          IF ~counted THEN Flow.CountUses(routine) END;
          counted := TRUE;
          IF Shorten(block, block.yes) OR (block.no # NIL) & Shorten(block, block.no) THEN changed := TRUE END
        END
      END;
      block := block.next
    UNTIL block = NIL;
    IF changed THEN Flow.Order(routine) END
  END Hasten;

END CompilerExits.
