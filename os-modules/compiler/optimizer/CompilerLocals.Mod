(** Brings local variables out of memory, into values: the graph takes static single assignment form.

    First each access is traced to its variable. A local whose address goes nowhere else falls into
    pieces, one for each field that is used, and each Load of a piece becomes the value last stored. *)
MODULE CompilerLocals;
  IMPORT IR := CompilerIR, Algebra := CompilerAlgebra, Memory := CompilerMemory;

  CONST
    MaxSize = 64;  (* bytes of a local that is taken apart *)
    InMemory = {IR.Exposed, IR.Escapes, IR.Indexed};

  (* A piece is a symbol: the offset in its variable, the width as size, and as module a number below 32
     that stands for it in a block's sets writes and between. The variable's link leads to its pieces.
     The field node of a block leads along link to the last Store of each piece and to the Phis. *)

  VAR
    owner: IR.Routine;  (* of the pieces, until they are recycled *)
    pieces: INTEGER;
    pending: IR.Node;   (* a Phi without operands; its b leads to the next *)

  (* Tells whether node is a sum that stays within the variable that its operand a lies in. *)
  PROCEDURE IsSelector(node: IR.Node): BOOLEAN;
    RETURN (node.op = IR.Add) & ((node.class = IR.Elements) OR (node.b.op = IR.Const))
  END IsSelector;

  (* The Address from which the sum node is indexed, or NIL. *)
  PROCEDURE Root(node: IR.Node): IR.Node;
  BEGIN
    WHILE IsSelector(node) DO node := node.a END;
    IF (node.op # IR.Address) OR (node.symbol.kind > IR.Literal) THEN node := NIL END
    RETURN node
  END Root;

  (* The first term of a sum. Once an Add is examined, its link leads there. *)
  PROCEDURE FirstTerm(node: IR.Node): IR.Node;
  BEGIN
    IF node.op = IR.Add THEN node := node.link END
    RETURN node
  END FirstTerm;

  (* The same for a node that may be yet to be examined. *)
  PROCEDURE SearchFirstTerm(node: IR.Node): IR.Node;
  BEGIN
    WHILE (node.op = IR.Add) OR (node.op = IR.Copy) DO node := node.a END
    RETURN node
  END SearchFirstTerm;

  (* Gives a property to the local whose address is given, if it is one. *)
  PROCEDURE Mark(address: IR.Node; property: INTEGER);
  BEGIN
    IF (address.op = IR.Address) & (address.symbol.kind = IR.Local) THEN
      INCL(address.symbol.properties, property)
    END
  END Mark;

  (* The sum address, made anew from Base or Frame. Its constants go to access. *)
  PROCEDURE Rebased(address, access: IR.Node): IR.Node;
    VAR result: IR.Node;
  BEGIN
    IF address.op = IR.Address THEN
      INC(access.value, address.value);
      IF address.symbol.kind = IR.Local THEN result := Algebra.frame ELSE result := Algebra.base END
    ELSE
      result := Rebased(address.a, access);
      IF address.b.op = IR.Const THEN
        INC(access.value, address.b.value)
      ELSE
        result := IR.NewNode(IR.Add, result, address.b, 0, access.line);
        result.class := IR.Elements;
        IR.InsertBefore(access, result)
      END
    END
    RETURN result
  END Rebased;

  (** Moves the constants of an access's address into its value. If the address is a variable's, with
      indices or without, the access then names the variable, and counts its value from there. *)
  PROCEDURE Trace*(access: IR.Node);
    VAR address, root: IR.Node;
  BEGIN
    address := access.a;
    WHILE (address.op = IR.Add) & (address.b.op = IR.Const) DO
      INC(access.value, address.b.value);
      address := address.a
    END;
    IF access.reach = IR.Anywhere THEN
      Mark(SearchFirstTerm(address), IR.Exposed)
    ELSIF access.reach # IR.Displaced THEN
      root := Root(address);
      IF root # NIL THEN
        access.symbol := root.symbol;
        address := Rebased(address, access);
        IF (access.reach # IR.Unchanging) OR (address.op = IR.Add) THEN access.reach := IR.Displaced END
      END
    END;
    IF (address = Algebra.base) OR (address = Algebra.frame) THEN
      IF access.reach = IR.Displaced THEN access.reach := IR.InVariable END;
      address := NIL
    END;
    access.a := address
  END Trace;

  (* The piece of a local that access moves. Pieces that overlap keep the local in memory. *)
  PROCEDURE Piece(access: IR.Node): IR.Symbol;
    VAR local, piece: IR.Symbol; width: INTEGER;
  BEGIN
    local := access.symbol;
    width := Memory.Width(access);
    piece := local.link;
    WHILE (piece # NIL) & ((piece.offset >= access.value + width) OR (access.value >= piece.offset + piece.size)) DO
      piece := piece.link
    END;
    IF piece = NIL THEN
      piece := IR.NewLocal(owner, width);
      piece.offset := access.value;
      piece.module := pieces MOD 32;
      INC(pieces);
      piece.node := NIL;
      piece.link := local.link;
      local.link := piece
    ELSIF (piece.size # width) OR (piece.offset # access.value) THEN
      INCL(local.properties, IR.Indexed)
    END
    RETURN piece
  END Piece;

  (* Lets NEW fill a temporary in place of the local that argument names, which so can be a value. *)
  PROCEDURE Detour(argument, new: IR.Node; routine: IR.Routine);
    VAR temporary: IR.Symbol; load, store: IR.Node;
  BEGIN
    temporary := IR.NewLocal(routine, 4);
    temporary.link := NIL;
    INCL(temporary.properties, IR.Escapes);
    load := IR.NewNode(IR.Load, NIL, NIL, 0, new.line);
    load.symbol := temporary;
    load.class := IR.Words;
    store := IR.NewNode(IR.Store, argument.a, load, 0, new.line);
    store.class := IR.Words;
    IR.InsertBefore(new.next, store);
    IR.InsertBefore(store, load);
    argument.a := Algebra.Leaf(IR.Address, 0, temporary)
  END Detour;

  PROCEDURE ExamineArgument(argument: IR.Node; routine: IR.Routine);
    VAR address, call: IR.Node;
  BEGIN
    address := argument.a;
    call := argument.next;
    IF call.op = IR.Argument THEN call := call.next END;
    IF (call.op = IR.New) & (address.op = IR.Address) & (address.symbol.kind = IR.Local)
      & (address.symbol.properties * InMemory = {})
    THEN
      Detour(argument, call, routine)
    ELSE
      Mark(FirstTerm(address), IR.Escapes)
    END
  END ExamineArgument;

  PROCEDURE ExamineAccess(access: IR.Node);
    VAR variable, piece: IR.Symbol;
  BEGIN
    IF access.a # NIL THEN Trace(access) END;
    IF access.b # NIL THEN Mark(FirstTerm(access.b), IR.Exposed) END;
    variable := access.symbol;
    IF variable # NIL THEN
      IF variable.kind # IR.Local THEN
        IF IR.Volatile IN variable.properties THEN access.reach := IR.Anywhere END
      ELSIF (access.a # NIL) OR (variable.size > MaxSize) THEN
        INCL(variable.properties, IR.Indexed)
      ELSIF variable.properties * InMemory = {} THEN
        piece := Piece(access)
      END
    END
  END ExamineAccess;

  (* Traces the accesses and finds out where the addresses of locals go. *)
  PROCEDURE Examine(routine: IR.Routine);
    VAR block: IR.Block; node: IR.Node; op: INTEGER;
  BEGIN
    block := routine.entry;
    REPEAT
      node := block.head;
      REPEAT
        op := node.op;
        IF (node.a # NIL) OR (node.symbol # NIL) THEN
          Algebra.Resolve(node);
          IF (op = IR.Load) OR (op = IR.Store) THEN
            ExamineAccess(node)
          ELSIF op = IR.Argument THEN
            ExamineArgument(node, routine)
          ELSIF op = IR.Phi THEN
            Mark(SearchFirstTerm(node.a), IR.Exposed);
            Mark(SearchFirstTerm(node.b), IR.Exposed)
          ELSIF (op # IR.Branch) & (op # IR.Check) THEN
            IF op = IR.Add THEN node.link := FirstTerm(node.a) END;
            IF (node.a # NIL) & ~IsSelector(node) THEN Mark(FirstTerm(node.a), IR.Exposed) END;
            IF node.b # NIL THEN Mark(FirstTerm(node.b), IR.Exposed) END
          END
        END;
        node := node.next
      UNTIL node = NIL;
      block := block.next
    UNTIL block = NIL
  END Examine;

  (* Takes the accesses of pieces out of block, but for the Loads that depend on other blocks. *)
  PROCEDURE Condense(block: IR.Block);
    VAR node, last: IR.Node; piece: IR.Symbol;
  BEGIN
    block.node := NIL;
    block.writes := {};
    node := block.head;
    REPEAT
      IF (node.symbol # NIL) & (node.symbol.kind = IR.Local) & (node.symbol.properties * InMemory = {}) THEN
        piece := Piece(node);
        node.symbol := piece;
        last := piece.node;
        IF (last # NIL) & (last.block # block) THEN last := NIL END;
        IF node.op = IR.Store THEN
          Algebra.Resolve(node);
          Algebra.Replace(node, Algebra.StoredValue(node));
          IF last = NIL THEN
            node.link := block.node;
            block.node := node;
            piece.node := node;
            INCL(block.writes, piece.module)
          ELSE
            last.a := node.a
          END
        ELSIF last # NIL THEN
          Algebra.Replace(node, last.a)
        ELSE
          node.link := pending;
          pending := node
        END
      END;
      node := node.next
    UNTIL node = NIL
  END Condense;

  (* Sets between: the pieces that may be stored on the way from the dominator of a join to it. *)
  PROCEDURE FindBetween(join: IR.Block);
    VAR block: IR.Block; stored: SET;
  BEGIN
    stored := {};
    IF join.loop = join THEN
      block := join;
      WHILE block # join.last.next DO
        stored := stored + block.writes;
        block := block.next
      END
    ELSIF join.second # NIL THEN
      block := join.first;
      WHILE block # join.dominator DO
        stored := stored + block.writes + block.between;
        block := block.dominator
      END;
      block := join.second;
      WHILE block # join.dominator DO
        stored := stored + block.writes + block.between;
        block := block.dominator
      END
    END;
    join.between := stored
  END FindBetween;

  (* What block has noted for piece: its Phi if op is Phi, its last Store if op is Copy; or NIL. *)
  PROCEDURE Noted(block: IR.Block; piece: IR.Symbol; op: INTEGER): IR.Node;
    VAR node: IR.Node;
  BEGIN
    node := block.node;
    WHILE (node # NIL) & ((node.symbol # piece) OR (node.op # op)) DO node := node.link END
    RETURN node
  END Noted;

  (* The value of piece at the start of block, or at its end. It may be a pending Phi. *)
  PROCEDURE Value(piece: IR.Symbol; block: IR.Block; atEnd: BOOLEAN): IR.Node;
    VAR value: IR.Node; bit: SET;
  BEGIN
    bit := {piece.module};
    value := NIL;
    REPEAT
      IF (block.writes * bit # {}) & atEnd THEN value := Noted(block, piece, IR.Copy) END;
      IF (block.between * bit # {}) & (value = NIL) THEN
        value := Noted(block, piece, IR.Phi);
        IF value = NIL THEN
          value := Algebra.NewPhi(block, NIL, pending, IR.Words);
          IF piece.size = 1 THEN value.class := IR.Bytes END;
          value.symbol := piece;
          value.link := block.node;
          block.node := value;
          pending := value
        END
      END;
      atEnd := TRUE;
      block := block.dominator
    UNTIL (value # NIL) OR (block = NIL);
    IF value = NIL THEN value := Algebra.zero END
    RETURN value
  END Value;

  (* Replaces the Loads that are left, and gives the Phis that this takes their operands. *)
  PROCEDURE Connect(routine: IR.Routine);
    VAR loads, phi: IR.Node; block: IR.Block;
  BEGIN
    loads := pending;
    pending := NIL;
    WHILE loads # NIL DO
      Algebra.Replace(loads, Value(loads.symbol, loads.block, FALSE));
      loads := loads.link
    END;
    WHILE pending # NIL DO
      phi := pending;
      pending := phi.b;
      phi.a := Value(phi.symbol, phi.block.first, TRUE);
      phi.b := Value(phi.symbol, phi.block.second, TRUE)
    END;
    block := routine.entry;
    REPEAT
      phi := block.head;
      WHILE phi.op = IR.Phi DO
        phi.symbol := NIL;
        phi := phi.next
      END;
      block := block.next
    UNTIL block = NIL
  END Connect;

  (* Recycles the pieces and the locals that have left memory. *)
  PROCEDURE Discard(routine: IR.Routine);
    VAR local, next: IR.Symbol;
  BEGIN
    next := routine.locals;
    routine.locals := NIL;
    WHILE next # NIL DO
      local := next;
      next := local.next;
      IF local.properties * InMemory = {} THEN
        local.next := owner.locals;
        owner.locals := local
      ELSE
        local.next := routine.locals;
        routine.locals := local
      END
    END;
    IR.Release(owner)
  END Discard;

  (** Runs the pass. The blocks must be in order. *)
  PROCEDURE Promote*(routine: IR.Routine);
    VAR local: IR.Symbol; block: IR.Block;
  BEGIN
    IF owner = NIL THEN owner := IR.NewRoutine("") END;
    pieces := 0;
    pending := NIL;
    local := routine.locals;
    WHILE local # NIL DO
      local.link := NIL;
      local := local.next
    END;
    Examine(routine);
    IF pieces > 0 THEN
      block := routine.entry;
      REPEAT
        Condense(block);
        block := block.next
      UNTIL block = NIL;
      block := routine.entry;
      REPEAT
        FindBetween(block);
        block := block.next
      UNTIL block = NIL;
      Connect(routine)
    END;
    Discard(routine)
  END Promote;

  (** Drops all pointers. *)
  PROCEDURE Close*;
  BEGIN
    owner := NIL;
    pending := NIL
  END Close;

END CompilerLocals.
