(** For work on the compiler: prints a procedure's graph to the log, and checks that it is well formed. *)
MODULE CompilerDump;
  IMPORT Errors := CompilerErrors, IR := CompilerIR, Flow := CompilerFlow;

  CONST
    Operations = "const param address phi add sub mul div mod and andnot or xor lsl asr ror fadd fsub fmul fdiv ";
    Effects = "float floor load store argument call new check machine jump branch return base frame copy ";
    Relations = "= # < >= <= > below notbelow ";
    Reaches = "variable displaced pointer reference unchanging anywhere ";
    Classes = "byte boolean word ";
    Kinds = "local global literal procedure import import ";

  (* Writes word number index of a text in which each word ends with a blank. *)
  PROCEDURE WriteWord(words: ARRAY OF CHAR; index: INTEGER);
    VAR i: INTEGER;
  BEGIN
    Errors.Write(" ");
    i := 0;
    WHILE index >= 0 DO
      IF words[i] = " " THEN DEC(index) ELSIF index = 0 THEN Errors.Write(words[i]) END;
      INC(i)
    END
  END WriteWord;

  PROCEDURE WriteNumber(prefix: ARRAY OF CHAR; number: INTEGER);
  BEGIN
    Errors.WriteString(prefix);
    Errors.WriteInt(number)
  END WriteNumber;

  PROCEDURE WriteSymbol(symbol: IR.Symbol; routine: IR.Routine);
    VAR local: IR.Symbol; number: INTEGER;
  BEGIN
    IF symbol IS IR.Routine THEN
      Errors.Write(" ");
      Errors.WriteString(symbol(IR.Routine).name)
    ELSE
      number := symbol.offset;
      IF symbol.kind = IR.Local THEN
        number := 0;
        local := routine.locals;
        WHILE (local # NIL) & (local # symbol) DO
          INC(number);
          local := local.next
        END
      END;
      WriteWord(Kinds, symbol.kind);
      Errors.WriteInt(number)
    END
  END WriteSymbol;

  PROCEDURE WriteOperand(node: IR.Node; routine: IR.Routine);
  BEGIN
    WHILE (node # NIL) & (node.op = IR.Copy) DO node := node.a END;
    IF node # NIL THEN
      IF node.op = IR.Const THEN
        WriteNumber(" ", node.value)
      ELSIF node.op = IR.Address THEN
        WriteSymbol(node.symbol, routine);
        WriteNumber("+", node.value)
      ELSIF node.block = NIL THEN
        WriteWord(Effects, node.op - IR.Float)
      ELSE
        WriteNumber(" v", node.number)
      END
    END
  END WriteOperand;

  PROCEDURE WriteNode(node: IR.Node; routine: IR.Routine);
  BEGIN
    WriteNumber("  v", node.number);
    IF node.op < IR.Float THEN WriteWord(Operations, node.op) ELSE WriteWord(Effects, node.op - IR.Float) END;
    IF (node.op = IR.Load) OR (node.op = IR.Store) THEN
      WriteWord(Classes, node.class);
      WriteWord(Reaches, node.reach)
    END;
    IF node.symbol # NIL THEN WriteSymbol(node.symbol, routine) END;
    WriteOperand(node.a, routine);
    IF (node.op = IR.Branch) OR (node.op = IR.Check) THEN WriteWord(Relations, node.relation) END;
    WriteOperand(node.b, routine);
    IF (node.value # 0) OR (node.op = IR.Param) OR (node.op = IR.Argument) THEN WriteNumber(" #", node.value) END;
    IF node = node.block.tail THEN
      IF node.block.yes # NIL THEN WriteNumber(" b", node.block.yes.number) END;
      IF node.block.no # NIL THEN WriteNumber(" b", node.block.no.number) END
    END;
    Errors.WriteLn
  END WriteNode;

  PROCEDURE NumberNodes(routine: IR.Routine);
    VAR block: IR.Block; node: IR.Node; number: INTEGER;
  BEGIN
    number := 0;
    block := routine.entry;
    WHILE block # NIL DO
      node := block.head;
      WHILE node # NIL DO
        INC(number);
        node.number := number;
        node := node.next
      END;
      block := block.next
    END
  END NumberNodes;

  (** Prints the graph, whose blocks must be in order, as it is after the pass called stage. *)
  PROCEDURE Print*(routine: IR.Routine; stage: ARRAY OF CHAR);
    VAR block: IR.Block; node: IR.Node;
  BEGIN
    NumberNodes(routine);
    Errors.WriteString(routine.name);
    Errors.WriteString(" after ");
    Errors.WriteString(stage);
    Errors.WriteLn;
    block := routine.entry;
    WHILE block # NIL DO
      WriteNumber("b", block.number);
      IF block.first # NIL THEN WriteNumber(" from b", block.first.number) END;
      IF block.second # NIL THEN WriteNumber(" b", block.second.number) END;
      IF block.loop # NIL THEN WriteNumber(" loop b", block.loop.number) END;
      Errors.WriteLn;
      node := block.head;
      WHILE node # NIL DO
        WriteNode(node, routine);
        node := node.next
      END;
      block := block.next
    END
  END Print;

  PROCEDURE Leads(from, to: IR.Block): BOOLEAN;
    RETURN (from = NIL) OR (to = NIL) OR ((from.yes = to) OR (from.no = to)) & ((to.first = from) OR (to.second = from))
  END Leads;

  (* Tells whether operand is made before node is reached through block. *)
  PROCEDURE Available(operand, node: IR.Node; block: IR.Block): BOOLEAN;
    VAR available: BOOLEAN;
  BEGIN
    WHILE (operand # NIL) & (operand.op = IR.Copy) DO operand := operand.a END;
    IF operand = NIL THEN
      available := TRUE
    ELSIF operand.block = NIL THEN
      available := (operand.op = IR.Const) OR (operand.op = IR.Address) OR (operand.op >= IR.Base)
    ELSE
      available := Flow.Dominates(operand.block, block)
        & ((node.op = IR.Phi) OR (operand.number < node.number))
        & ((operand.previous = NIL) & (operand.block.head = operand)
          OR (operand.previous # NIL) & (operand.previous.next = operand))
    END
    RETURN available
  END Available;

  PROCEDURE IsSound(node: IR.Node; block: IR.Block): BOOLEAN;
    VAR sound: BOOLEAN;
  BEGIN
    IF node.op = IR.Phi THEN
      sound := (block.second # NIL) & (node.a # NIL) & (node.b # NIL)
        & ((node.previous = NIL) OR (node.previous.op = IR.Phi))
        & Available(node.a, node, block.first) & Available(node.b, node, block.second)
    ELSE
      sound := Available(node.a, node, block) & Available(node.b, node, block)
    END;
    IF node.next = NIL THEN
      sound := sound & (node = block.tail) & (node.op = IR.Return - ORD(block.yes # NIL) * 2 + ORD(block.no # NIL))
    ELSE
      sound := sound & (node.next.previous = node) & ((node.op < IR.Jump) OR (node.op > IR.Return))
        & ((node.op # IR.Argument) OR (node.next.op >= IR.Argument) & (node.next.op <= IR.New))
    END
    RETURN sound & (node.block = block) & ((node.op # IR.Param) OR (block.first = NIL))
  END IsSound;

  (** Gives up the module if the pass called stage has left the graph, which must be in order, ill formed. *)
  PROCEDURE Verify*(routine: IR.Routine; stage: ARRAY OF CHAR);
    VAR block: IR.Block; node: IR.Node;
  BEGIN
    NumberNodes(routine);
    block := routine.entry;
    WHILE block # NIL DO
      node := block.head;
      WHILE (node # NIL) & IsSound(node, block) DO node := node.next END;
      IF (node # NIL) OR (block.head = NIL) OR ~Leads(block, block.yes) OR ~Leads(block, block.no)
        OR ~Leads(block.first, block) OR ~Leads(block.second, block)
      THEN
        Print(routine, stage);
        Errors.Detail(stage);
        Errors.Number(block.number);
        IF node = NIL THEN Errors.Number(0) ELSE Errors.Number(node.number) END;
        Errors.Fail("fault in the compiler: after %, block % is ill formed at node %")
      END;
      block := block.next
    END
  END Verify;

END CompilerDump.
