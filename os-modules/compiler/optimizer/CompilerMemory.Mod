(** Which stores and calls can change what a load reads.

    Types say nothing here. With SYSTEM, any module can lay a pointer or a VAR parameter of any type over
    any part of a variable whose address it can get, and hand it on. So two places are apart only if they
    lie in different variables, at different distances from one address, or one in a variable that the
    other's address cannot come from.

    An access is a Load or Store whose operands are resolved. A procedure's summary, the field writes, is
    a set of regions: 16 among which the module's globals are spread, and one for all other memory. *)
MODULE CompilerMemory;
  IMPORT IR := CompilerIR;

  CONST
    GlobalRegions = 16; OtherRegion = GlobalRegions;
    Everything = {0 .. 31};
    StackPointer = 14;
    SpareRegisters = 4;  (* that a callee must leave alone, for values to be kept across its call *)

  (** The bytes that an access moves. *)
  PROCEDURE Width*(access: IR.Node): INTEGER;
    VAR width: INTEGER;
  BEGIN
    IF access.class <= IR.Booleans THEN width := 1 ELSE width := 4 END
    RETURN width
  END Width;

  (** Tells whether two accesses move the very same bytes. *)
  PROCEDURE SamePlace*(x, y: IR.Node): BOOLEAN;
    RETURN (x.value = y.value) & (x.a = y.a) & (x.symbol = y.symbol) & (Width(x) = Width(y))
  END SamePlace;

  (* Tells whether address is that of an element whose index is not constant. *)
  PROCEDURE IsIndexed(address: IR.Node): BOOLEAN;
    RETURN (address.op = IR.Add) & (address.class = IR.Elements) & (address.b.op # IR.Const)
  END IsIndexed;

  (* Tells whether element is indexed from the address of field, and starts behind field. *)
  PROCEDURE Precedes(field, element: IR.Node): BOOLEAN;
    VAR root: IR.Node;
  BEGIN
    root := element.a;
    WHILE (root # NIL) & (root # field.a) & IsIndexed(root) DO root := root.a END
    RETURN (field.value + Width(field) <= element.value)
      & ((root = field.a) & (element.symbol = field.symbol)
        OR (field.a = NIL) & (element.reach = IR.Displaced))
  END Precedes;

  (* Tells whether access lies in a variable that can be reached by its name alone. *)
  PROCEDURE IsPrivate(access: IR.Node): BOOLEAN;
    RETURN (access.reach IN IR.Named) & (access.symbol.kind = IR.Local)
      & (access.symbol.properties * {IR.Escapes, IR.Exposed} = {})
  END IsPrivate;

  (* Tells whether access, which lies in no known variable, may reach the variable of direct.
     What the caller has passed is older than the locals. *)
  PROCEDURE MayReach(access, direct: IR.Node): BOOLEAN;
    VAR root: IR.Node;
  BEGIN
    root := access.a;
    WHILE IsIndexed(root) DO root := root.a END
    RETURN ~IsPrivate(direct) & ((root.op # IR.Param) OR (direct.symbol.kind # IR.Local))
  END MayReach;

  (** Tells whether two accesses may have a byte in common. *)
  PROCEDURE MayOverlap*(x, y: IR.Node): BOOLEAN;
    VAR may: BOOLEAN;
  BEGIN
    IF (x.reach = IR.Unchanging) OR (y.reach = IR.Unchanging) THEN
      may := FALSE
    ELSIF (x.reach = IR.Anywhere) OR (y.reach = IR.Anywhere) THEN
      may := ~IsPrivate(x) & ~IsPrivate(y)
    ELSIF (x.a = y.a) & (x.symbol = y.symbol) THEN
      may := (x.value < y.value + Width(y)) & (y.value < x.value + Width(x))
    ELSIF (x.reach IN IR.Named) & (y.reach IN IR.Named) THEN
      may := (x.symbol = y.symbol) & ~Precedes(x, y) & ~Precedes(y, x)
    ELSIF x.reach IN IR.Named THEN
      may := MayReach(y, x)
    ELSIF y.reach IN IR.Named THEN
      may := MayReach(x, y)
    ELSE
      may := ~Precedes(x, y) & ~Precedes(y, x)
    END
    RETURN may
  END MayOverlap;

  PROCEDURE Region(global: IR.Symbol): SET;
    RETURN {global.offset DIV 4 MOD GlobalRegions}
  END Region;

  (* The regions that a store changes. *)
  PROCEDURE Changed(store: IR.Node): SET;
    VAR regions: SET;
  BEGIN
    IF ~(store.reach IN IR.Named) THEN
      regions := Everything
    ELSIF store.symbol.kind = IR.Local THEN
      regions := {}
    ELSE
      regions := Region(store.symbol)
    END
    RETURN regions
  END Changed;

  (* The regions whose change may change what an access reads. *)
  PROCEDURE Sensed(access: IR.Node): SET;
    VAR regions: SET;
  BEGIN
    IF (access.reach = IR.Unchanging) OR IsPrivate(access) THEN
      regions := {}
    ELSIF ~(access.reach IN IR.Named) THEN
      regions := Everything
    ELSIF access.symbol.kind IN {IR.Global, IR.Literal} THEN
      regions := Region(access.symbol)
    ELSE
      regions := {OtherRegion}
    END
    RETURN regions
  END Sensed;

  (* The regions that a Call or New may change. *)
  PROCEDURE ChangedByCall(call: IR.Node): SET;
    VAR regions: SET;
  BEGIN
    IF (call.symbol # NIL) & (IR.Compiled IN call.symbol.properties) THEN
      regions := call.symbol(IR.Routine).writes
    ELSE
      regions := Everything
    END
    RETURN regions
  END ChangedByCall;

  (** Tells whether writer, a Store, Call or New, may change what access reads. NIL stands for an interrupt. *)
  PROCEDURE MayChange*(writer, access: IR.Node): BOOLEAN;
    VAR may: BOOLEAN;
  BEGIN
    IF writer = NIL THEN
      may := Sensed(access) # {}
    ELSIF writer.op = IR.Store THEN
      may := MayOverlap(writer, access)
    ELSE
      may := ChangedByCall(writer) * Sensed(access) # {}
    END
    RETURN may
  END MayChange;

  (** Tells whether a Call or New takes so many registers that no value should be kept across it.
      That includes all that may reach the collector, which must not meet a derived pointer. *)
  PROCEDURE Disrupts*(call: IR.Node): BOOLEAN;
    VAR spare, register: INTEGER; clobbered: SET;
  BEGIN
    spare := 0;
    IF (call.symbol # NIL) & (IR.Compiled IN call.symbol.properties) THEN
      clobbered := call.symbol(IR.Routine).clobbered;
      IF {0 .. 11} - clobbered # {} THEN
        FOR register := 0 TO 11 DO
          IF ~(register IN clobbered) THEN INC(spare) END
        END
      END
    END
    RETURN spare < SpareRegisters
  END Disrupts;

  (** Tells whether a Call or New leads to a procedure that has no code yet, and so may be a recursion.
      A value that is kept across it takes a word of the stack at every level. *)
  PROCEDURE Recurs*(call: IR.Node): BOOLEAN;
    RETURN (call.symbol # NIL) & (call.symbol.kind = IR.Procedure) & (StackPointer IN call.symbol(IR.Routine).clobbered)
  END Recurs;

  (** Notes what a call of routine may change. *)
  PROCEDURE Summarize*(routine: IR.Routine);
    VAR block: IR.Block; node: IR.Node; regions: SET;
  BEGIN
    regions := {};
    block := routine.entry;
    REPEAT
      node := block.head;
      REPEAT
        IF node.op = IR.Store THEN
          regions := regions + Changed(node);
          IF (IR.Interrupt IN routine.properties) & (node.symbol # NIL) THEN
            INCL(node.symbol.properties, IR.Volatile)
          END
        ELSIF (node.op = IR.Call) OR (node.op = IR.New) THEN
          regions := regions + ChangedByCall(node)
        END;
        node := node.next
      UNTIL node = NIL;
      block := block.next
    UNTIL block = NIL;
    routine.writes := regions;
    INCL(routine.properties, IR.Compiled)
  END Summarize;

END CompilerMemory.
