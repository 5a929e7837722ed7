(** Which stores and calls can change what a load reads.

    An access is a Load or Store whose operands are resolved. A procedure's summary, the field writes,
    is a set of regions: for each group of classes one for stores on the heap, one for those through
    parameters and one for those to globals, and 16 more among which the globals are spread. *)
MODULE CompilerMemory;
  IMPORT IR := CompilerIR;

  CONST
    AllGroups = {0 .. 4};
    HeapRegions = 0; ReferenceRegions = 5; VariableRegions = 10; GlobalRegions = 16;
    Everything = {0 .. 31};
    Untyped = {IR.Bytes, IR.Words};
    SpareRegisters = 4;  (* that a callee must leave alone, for values to be kept across its call *)

  VAR
    groups: ARRAY IR.Procedures + 1 OF SET;  (* by class *)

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

  (* Tells whether element is indexed from the address of field, and starts behind field. *)
  PROCEDURE Precedes(field, element: IR.Node): BOOLEAN;
    VAR root: IR.Node;
  BEGIN
    root := element.a;
    WHILE (root # NIL) & (root # field.a) & (root.op = IR.Add) & (root.b.op # IR.Const) DO
      root := root.a
    END
    RETURN (field.value + Width(field) <= element.value) & ~(element.class IN Untyped)
      & ((root = field.a) & (element.symbol = field.symbol)
        OR (field.a = NIL) & (element.relation = IR.InFrame))
  END Precedes;

  (* Tells whether access, which lies in no known variable, may reach the variable of direct. *)
  PROCEDURE MayReach(access, direct: IR.Node): BOOLEAN;
    VAR variable: IR.Symbol; may: BOOLEAN;
  BEGIN
    variable := direct.symbol;
    IF IR.Exposed IN variable.properties THEN
      may := TRUE
    ELSIF (access.reach = IR.OnHeap) OR (variable.kind = IR.Local) THEN
      may := FALSE
    ELSIF (IR.Scalar IN variable.properties) & ~(access.class IN Untyped) THEN
      may := (access.value = 0) & (access.a.op # IR.Add)
    ELSE
      may := TRUE
    END
    RETURN may
  END MayReach;

  (* Tells whether access is that of a scalar field, at a fixed distance from a pointer. *)
  PROCEDURE IsField(access: IR.Node): BOOLEAN;
    RETURN (access.reach = IR.OnHeap) & (access.class > IR.Words) & (access.a.op # IR.Add)
  END IsField;

  PROCEDURE IsPrivate(access: IR.Node): BOOLEAN;
    RETURN (access.reach = IR.InVariable) & (access.symbol.kind = IR.Local)
      & (access.symbol.properties * {IR.Escapes, IR.Exposed} = {})
  END IsPrivate;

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
    ELSIF (x.reach = IR.InVariable) & (y.reach = IR.InVariable) THEN
      may := (x.symbol = y.symbol) & ~Precedes(x, y) & ~Precedes(y, x)
    ELSIF (x.class # y.class) & ({x.class, y.class} * Untyped = {}) THEN
      may := FALSE
    ELSIF x.reach = IR.InVariable THEN
      may := MayReach(y, x)
    ELSIF y.reach = IR.InVariable THEN
      may := MayReach(x, y)
    ELSIF IsField(x) & IsField(y) THEN
      may := x.value = y.value
    ELSE
      may := ~Precedes(x, y) & ~Precedes(y, x)
    END
    RETURN may
  END MayOverlap;

  (* The regions that a store changes. *)
  PROCEDURE Changed(store: IR.Node): SET;
    VAR regions: SET;
  BEGIN
    regions := groups[store.class];
    IF store.reach = IR.OnHeap THEN
      regions := LSL(regions, HeapRegions)
    ELSIF store.reach = IR.ByReference THEN
      regions := LSL(regions, ReferenceRegions)
    ELSIF store.reach # IR.InVariable THEN
      regions := Everything
    ELSIF store.symbol.kind = IR.Local THEN
      regions := {}
    ELSIF IR.Exposed IN store.symbol.properties THEN
      regions := Everything
    ELSE
      regions := LSL(regions, VariableRegions) + {GlobalRegions + store.symbol.offset DIV 4 MOD 16}
    END
    RETURN regions
  END Changed;

  (* The regions whose change may change what an access reads. *)
  PROCEDURE Sensed(access: IR.Node): SET;
    VAR group, regions: SET;
  BEGIN
    group := groups[access.class];
    regions := LSL(group, ReferenceRegions);
    IF access.reach = IR.OnHeap THEN
      regions := regions + LSL(group, HeapRegions)
    ELSIF access.reach = IR.ByReference THEN
      regions := regions + LSL(group, HeapRegions) + LSL(group, VariableRegions)
    ELSIF (access.reach = IR.Unchanging) OR IsPrivate(access) THEN
      regions := {}
    ELSIF (access.reach = IR.Anywhere) OR (IR.Exposed IN access.symbol.properties) THEN
      regions := Everything
    ELSIF access.symbol.kind # IR.Local THEN
      INCL(regions, GlobalRegions + access.symbol.offset DIV 4 MOD 16)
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

  (** Tells whether writer, a Store, Call or New, may change what access reads. *)
  PROCEDURE MayChange*(writer, access: IR.Node): BOOLEAN;
    VAR may: BOOLEAN;
  BEGIN
    IF writer.op = IR.Store THEN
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

BEGIN
  groups[IR.Bytes] := AllGroups;
  groups[IR.Words] := AllGroups;
  groups[IR.Chars] := {0};
  groups[IR.Booleans] := {1};
  groups[IR.Sets] := {1};
  groups[IR.Integers] := {2};
  groups[IR.Reals] := {3};
  groups[IR.Pointers] := {4};
  groups[IR.Procedures] := {4}
END CompilerMemory.
