(** Removes what the other passes leave behind: unused nodes, settled branches and needless blocks.
    It also threads jumps: an edge that brings a constant to a test of it leads straight on. *)
MODULE CompilerCleanup;
  IMPORT IR := CompilerIR, Flow := CompilerFlow, Algebra := CompilerAlgebra;

  VAR
    changed: BOOLEAN;  (* the order of the blocks is out of date *)

  (** Resolves all operands, counts the uses, and removes the nodes that nothing needs. *)
  PROCEDURE Sweep*(routine: IR.Routine);
    VAR block: IR.Block; node, next, stack, operand: IR.Node;
  BEGIN
    stack := NIL;
    block := routine.entry;
    REPEAT
      node := block.head;
      REPEAT
        node.uses := 0;
        IF (node.op >= IR.Store) & (node.op # IR.Copy) OR (node.reach = IR.Anywhere) THEN
          node.uses := 1;  (* until the last loop below *)
          node.link := stack;
          stack := node
        END;
        node := node.next
      UNTIL node = NIL;
      block := block.next
    UNTIL block = NIL;

    WHILE stack # NIL DO
      node := stack;
      stack := node.link;
      operand := node.a;
      IF operand # NIL THEN
        WHILE operand.op = IR.Copy DO
          operand := operand.a;
          node.a := operand
        END;
        IF (operand.uses = 0) & (operand.block # NIL) THEN
          operand.link := stack;
          stack := operand
        END;
        INC(operand.uses)
      END;
      operand := node.b;
      IF operand # NIL THEN
        WHILE operand.op = IR.Copy DO
          operand := operand.a;
          node.b := operand
        END;
        IF (operand.uses = 0) & (operand.block # NIL) THEN
          operand.link := stack;
          stack := operand
        END;
        INC(operand.uses)
      END
    END;

    block := routine.entry;
    REPEAT
      next := block.head;
      REPEAT
        node := next;
        next := node.next;
        IF node.uses = 0 THEN
          IR.Unlink(node);
          IR.Recycle(node)
        ELSIF (node.op >= IR.Store) OR (node.reach = IR.Anywhere) THEN
          DEC(node.uses)
        END
      UNTIL next = NIL;
      block := block.next
    UNTIL block = NIL;
    Algebra.RecycleReplaced
  END Sweep;

  (* Turns the Branch of block into a Jump to its successor yes, or no. *)
  PROCEDURE Straighten(block: IR.Block; holds: BOOLEAN);
  BEGIN
    IF holds THEN
      Flow.RemovePredecessor(block.no, block)
    ELSE
      Flow.RemovePredecessor(block.yes, block);
      block.yes := block.no
    END;
    block.no := NIL;
    block.tail.op := IR.Jump;
    block.tail.a := NIL;
    block.tail.b := NIL;
    changed := TRUE
  END Straighten;

  (* Appends to block its successor, which has no other predecessor and is left unreachable. *)
  PROCEDURE Absorb(block: IR.Block);
    VAR next: IR.Block; jump, node: IR.Node;
  BEGIN
    next := block.yes;
    jump := block.tail;
    node := next.head;
    jump.next := node;
    node.previous := jump;
    REPEAT
      node.block := block;
      node := node.next
    UNTIL node = NIL;
    block.tail := next.tail;
    IR.Unlink(jump);
    IR.Recycle(jump);
    block.yes := next.yes;
    block.no := next.no;
    IF block.yes # NIL THEN Flow.ReplacePredecessor(block.yes, next, block) END;
    IF block.no # NIL THEN Flow.ReplacePredecessor(block.no, next, block) END;
    next.head := NIL;
    next.yes := NIL;
    next.no := NIL;
    changed := TRUE
  END Absorb;

  (* If the Phi that opens join gets a constant from the predecessor from, leads that edge on to where
     the Branch of join would go. *)
  PROCEDURE Thread(join, from: IR.Block; constant: IR.Node);
    VAR target, meeting: IR.Block; test: IR.Node;
  BEGIN
    test := join.tail;
    IF Algebra.Holds(constant.value, test.relation, test.b.value) THEN target := join.yes ELSE target := join.no END;
    meeting := Flow.SplitEdge(join, target);
    meeting.loop := NIL;
    meeting.second := from;
    Flow.ReplaceSuccessor(from, join, meeting);
    IF join.first = from THEN test.a := test.a.b ELSE test.a := test.a.a END;
    IR.Unlink(join.head);
    Flow.RemovePredecessor(join, from);
    Algebra.SimplifyTest(test);
    changed := TRUE
  END Thread;

  (* Tells whether join holds nothing but a Phi and a Branch that compares it with a constant. *)
  PROCEDURE OnlyTests(join: IR.Block): BOOLEAN;
    RETURN (join.no # NIL) & (join.second # NIL) & (join.loop # join) & (join.first # join.second)
      & (join.yes # join.no) & (join.head.op = IR.Phi) & (join.head.next = join.tail)
      & (join.head.uses = 1) & (join.tail.a = join.head) & (join.tail.b.op = IR.Const)
  END OnlyTests;

  (* Threads the edges into block, and those into the joins that then come to hold its Branch. *)
  PROCEDURE ThreadAll(block: IR.Block);
    VAR phi: IR.Node;
  BEGIN
    WHILE OnlyTests(block) & ((block.head.a.op = IR.Const) OR (block.head.b.op = IR.Const)) DO
      phi := block.head;
      IF phi.a.op = IR.Const THEN Thread(block, block.first, phi.a) ELSE Thread(block, block.second, phi.b) END;
      IR.Recycle(phi);
      IF block.first.no = NIL THEN
        block := block.first;
        Absorb(block)
      END
    END
  END ThreadAll;

  (* If the Branch of block jumps straight to a Check of the same relation, checks in its place. A type
     guard leaves that for a NIL pointer. *)
  PROCEDURE AdvanceCheck(block: IR.Block);
    VAR test, check: IR.Node;
  BEGIN
    test := block.tail;
    check := block.yes.head;
    IF (check.op = IR.Check) & (check.a = test.a) & (check.b = test.b) & (check.relation = test.relation)
      & (block.yes.dominator = block) & (block.yes.loop # block.yes) & (block.yes # block.no)
    THEN
      IR.Unlink(check);
      IR.InsertBefore(test, check);
      Algebra.Settle(test, FALSE);
      changed := TRUE
    END
  END AdvanceCheck;

  (* Turns settled branches into jumps, and restores the order if anything has changed. *)
  PROCEDURE Prune(routine: IR.Routine);
    VAR block: IR.Block;
  BEGIN
    block := routine.entry;
    REPEAT
      IF (block.no # NIL) & (block.yes # block.no) & Algebra.Settled(block.tail) THEN
        Straighten(block, block.tail.relation = IR.Equal)
      END;
      block := block.next
    UNTIL block = NIL;
    IF changed THEN Flow.Order(routine) END;
    changed := FALSE
  END Prune;

  (* Leads the only predecessor of block, which holds a Jump alone, past it. *)
  PROCEDURE Bypass(block: IR.Block);
    VAR from, target: IR.Block;
  BEGIN
    from := block.first;
    target := block.yes;
    IF (from.yes # target) & (from.no # target) THEN
      Flow.ReplaceSuccessor(from, block, target);
      Flow.ReplacePredecessor(target, block, from);
      block.yes := NIL;
      changed := TRUE
    END
  END Bypass;

  (** Makes one block of each row of blocks without forks and joins, and puts the blocks in order. *)
  PROCEDURE Merge*(routine: IR.Routine);
    VAR block: IR.Block;
  BEGIN
    block := routine.entry;
    REPEAT
      WHILE (block.no = NIL) & (block.yes # NIL) & (block.yes.second = NIL) & (block.yes # block) DO
        Absorb(block)
      END;
      IF (block.head = block.tail) & (block.no = NIL) & (block.yes # NIL) & (block.second = NIL)
        & (block.first # NIL) & (block.yes # block)
      THEN
        Bypass(block)
      END;
      block := block.next
    UNTIL block = NIL;
    Flow.Order(routine);
    changed := FALSE
  END Merge;

  (** Cleans up after a pass that replaces nodes and settles branches. The blocks must be in order, and
      are so again. Tells whether it has changed the ways through the graph, which may allow more. *)
  PROCEDURE Tidy*(routine: IR.Routine): BOOLEAN;
    VAR block: IR.Block; threaded: BOOLEAN;
  BEGIN
    changed := FALSE;
    Prune(routine);
    Sweep(routine);
    block := routine.entry;
    REPEAT
      IF block.no # NIL THEN
        AdvanceCheck(block);
        ThreadAll(block)
      END;
      block := block.next
    UNTIL block = NIL;
    threaded := changed;
    IF threaded THEN
      Prune(routine);
      Merge(routine);
      Sweep(routine)
    END
    RETURN threaded
  END Tidy;

END CompilerCleanup.
