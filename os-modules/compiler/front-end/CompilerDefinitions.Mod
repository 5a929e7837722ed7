(** Parses the definitions of types, and lays the types out.

    A type exists before its parts are read, since they may mention it. Until it is complete it can be
    pointed to and passed, but not contained. *)
MODULE CompilerDefinitions;
  IMPORT Errors := CompilerErrors, Scanner := CompilerScanner, Types := CompilerTypes, Items := CompilerItems,
    Tags := CompilerTags, Expressions := CompilerExpressions;

  CONST
    MaxDepth = 255;

  VAR
    define: PROCEDURE (type: Types.Type);  (* Define, for the procedures before it *)

    (* The pointers whose base the TYPE section has yet to declare. Each is an object with the base's name
       and its position. The first of a name is in the tree, and the others follow it by waiting. *)
    inSection: BOOLEAN;
    forwardTree, firstForward, lastForward: Types.Object;

  (** A type of the form that the token starts, whose parts are still unknown. *)
  PROCEDURE Reserve*(): Types.Type;
    VAR type: Types.Type;
  BEGIN
    IF Scanner.token = Scanner.Array THEN
      type := Types.NewType(Types.Array)
    ELSIF Scanner.token = Scanner.Record THEN
      type := Types.NewType(Types.Record)
    ELSIF Scanner.token = Scanner.Pointer THEN
      type := Types.NewType(Types.Pointer)
    ELSIF Scanner.token = Scanner.Procedure THEN
      type := Types.NewType(Types.Procedure)
    ELSE
      Scanner.Expected("a type")
    END;
    IF type.form IN {Types.Array, Types.Pointer} THEN type.base := Types.invalid END
    RETURN type
  END Reserve;

  (** type = qualident | ArrayType | RecordType | PointerType | ProcedureType.
      One that is contained, in a variable, field or element, must be complete. *)
  PROCEDURE Type*(isContained: BOOLEAN): Types.Type;
    VAR x: Items.Item;
  BEGIN
    IF Scanner.token = Scanner.Identifier THEN
      Scanner.Enter;
      Expressions.TypeName(x);
      Scanner.Leave;
      IF isContained THEN Items.RequireComplete(x) END
    ELSE
      x.type := Reserve();
      define(x.type)
    END
    RETURN x.type
  END Type;

  (* Ends the definition at position of an array or record, whose parts nest this deep. *)
  PROCEDURE SetExtent(type: Types.Type; size, depth, position: INTEGER);
  BEGIN
    IF size > Types.MaxSize THEN
      Errors.Report(position, "this type is too large: the limit is 16 MiB");
      type.form := Types.Invalid
    ELSIF depth = MaxDepth THEN
      Errors.Report(position, "arrays, records and extensions nest more than 255 deep");
      type.form := Types.Invalid
    ELSE
      type.size := size + (-size) MOD 4;
      type.depth := depth + 1
    END
  END SetExtent;

  PROCEDURE ArrayLength(): INTEGER;
    VAR x: Items.Item;
  BEGIN
    IF Scanner.token = Scanner.Of THEN Scanner.Stop("this array needs a length: only a parameter can be open") END;
    Expressions.Constant(x, Types.integer);
    IF x.value < 0 THEN
      Errors.Number(x.value);
      Items.Error(x, "the length of an array cannot be %")
    END;
    IF Items.IsSpoiled(x) THEN x.value := -1 END
    RETURN x.value
  END ArrayLength;

  (* ArrayType = ARRAY length {"," length} OF type, from ARRAY or a comma on *)
  PROCEDURE Array(type: Types.Type);
    VAR position, length: INTEGER; element: Types.Type;
  BEGIN
    position := Scanner.position;
    Scanner.Next;
    length := ArrayLength();
    IF Scanner.token = Scanner.Comma THEN
      element := Types.NewType(Types.Array);
      define(element)
    ELSE
      Scanner.Expect(Scanner.Of);
      element := Type(TRUE)
    END;
    type.base := element;
    IF (length < 0) OR (element.form = Types.Invalid) THEN
      type.form := Types.Invalid
    ELSIF (element.size > 0) & (length > Types.MaxSize DIV element.size) THEN
      SetExtent(type, Types.MaxSize + 1, 0, position)
    ELSE
      type.length := length;
      type.pointers := length * element.pointers;
      SetExtent(type, length * element.size, element.depth, position)
    END
  END Array;

  (** identdef = ident ["*"]. The object has its position as its value. *)
  PROCEDURE IdentDef*(class: INTEGER): Types.Object;
    VAR object: Types.Object;
  BEGIN
    object := Types.NewObject(class, NIL, Types.invalid, Scanner.position);
    object.name := Scanner.TakeName();
    IF Scanner.token = Scanner.Minus THEN Scanner.Stop("Oberon-07 has no export mark `-`; write `*`") END;
    object.exported := Scanner.Accept(Scanner.Times)
    RETURN object
  END IdentDef;

  (** FieldList = VariableDeclaration = identdef {"," identdef} ":" type. The objects follow each other by next. *)
  PROCEDURE TypedList*(class: INTEGER): Types.Object;
    VAR first, object: Types.Object; type: Types.Type;
  BEGIN
    first := IdentDef(class);
    object := first;
    WHILE Scanner.Accept(Scanner.Comma) DO
      object.next := IdentDef(class);
      object := object.next
    END;
    Scanner.Expect(Scanner.Colon);
    type := Type(TRUE);
    object := first;
    WHILE object # NIL DO
      object.type := type;
      object := object.next
    END
    RETURN first
  END TypedList;

  (* "(" qualident ")". Gives NIL after an error. *)
  PROCEDURE Parent(): Types.Type;
    VAR x: Items.Item; ancestor: Types.Type;
  BEGIN
    Expressions.TypeName(x);
    Scanner.Expect(Scanner.RightParen);
    IF x.type.form = Types.Pointer THEN
      IF x.type.base.form = Types.Invalid THEN
        Items.NameError(x, "the record that `%` points to is not declared yet")
      ELSE
        x.type := x.type.base
      END
    END;
    IF x.type.form # Types.Record THEN Items.Expected(x, "a record type to extend") END;
    Items.RequireComplete(x);
    ancestor := x.type;
    WHILE ancestor.level > 0 DO  (* a descriptor lists every ancestor but the root *)
      Tags.RequireDescriptor(x, ancestor);
      ancestor := ancestor.base
    END;
    x.type.hidden := FALSE;
    IF Items.IsSpoiled(x) THEN x.type := NIL END
    RETURN x.type
  END Parent;

  PROCEDURE AddField(record: Types.Type; field: Types.Object; VAR size: INTEGER);
  BEGIN
    IF Types.FindField(record, field.name) # NIL THEN Types.DeclaredTwice(field.name, field.value) END;
    Types.Insert(record.fields, field);
    field.next := record.parts;
    record.parts := field;
    IF size <= Types.MaxSize THEN
      field.value := Types.Align(field.type, size);
      size := field.value + field.type.size;
      INC(record.pointers, field.type.pointers)
    END
  END AddField;

  (* RecordType = RECORD ["(" qualident ")"] [FieldList {";" FieldList} [";"]] END *)
  PROCEDURE Record(type: Types.Type);
    VAR position, size, depth: INTEGER; field, next: Types.Object; isSound, more: BOOLEAN;
  BEGIN
    position := Scanner.position;
    Scanner.Next;
    size := 0;
    depth := 0;
    isSound := TRUE;
    IF Scanner.Accept(Scanner.LeftParen) THEN
      type.base := Parent();
      isSound := type.base # NIL;
      IF isSound THEN
        size := type.base.size;
        depth := type.base.depth;
        type.level := type.base.level + 1;
        type.pointers := type.base.pointers
      END
    END;
    more := TRUE;
    WHILE more & (Scanner.token = Scanner.Identifier) DO
      next := TypedList(Types.Field);
      IF next.type.depth > depth THEN depth := next.type.depth END;
      WHILE next # NIL DO
        field := next;
        next := field.next;
        AddField(type, field, size)
      END;
      more := Scanner.Accept(Scanner.Semicolon)
    END;
    IF Scanner.token = Scanner.Identifier THEN Scanner.Missing(Scanner.Semicolon) END;
    Scanner.Expect(Scanner.End);
    SetExtent(type, size, depth, position);
    IF ~isSound THEN type.form := Types.Invalid END
  END Record;

  PROCEDURE PointTo(pointer, base: Types.Type; position: INTEGER);
  BEGIN
    IF base.form = Types.Record THEN
      pointer.base := base
    ELSE
      IF base.form # Types.Invalid THEN
        Types.Describe(base);
        Errors.Report(position, "a pointer must point to a record, not to %")
      END;
      pointer.form := Types.Invalid
    END
  END PointTo;

  PROCEDURE Forward(pointer: Types.Type);
    VAR object, first: Types.Object;
  BEGIN
    object := Types.NewObject(Types.Unknown, Scanner.name, pointer, Scanner.position);
    Scanner.Next;
    IF Scanner.token = Scanner.Period THEN
      first := Expressions.Undeclared(object.name, object.value);
      Errors.Abandon
    END;
    first := Types.Find(forwardTree, object.name);
    IF first = NIL THEN
      Types.Insert(forwardTree, object);
      IF firstForward = NIL THEN firstForward := object ELSE lastForward.next := object END;
      lastForward := object
    ELSE
      object.waiting := first.waiting;
      first.waiting := object
    END
  END Forward;

  (* PointerType = POINTER TO type *)
  PROCEDURE Pointer(type: Types.Type);
    VAR position: INTEGER;
  BEGIN
    Scanner.Next;
    Scanner.Expect(Scanner.To);
    position := Scanner.position;
    IF inSection & (Scanner.token = Scanner.Identifier) & (Scanner.name.meaning = NIL) THEN
      Forward(type)
    ELSE
      PointTo(type, Type(FALSE), position)
    END
  END Pointer;

  (* FormalType = {ARRAY OF} (qualident | ProcedureType) *)
  PROCEDURE FormalType(): Types.Type;
    VAR type: Types.Type;
  BEGIN
    IF Scanner.token = Scanner.Array THEN
      Scanner.Enter;
      Scanner.Next;
      Scanner.Expect(Scanner.Of);
      type := Types.NewType(Types.Array);
      type.size := Types.OpenSize;
      type.base := FormalType();
      IF type.base.form = Types.Invalid THEN type.form := Types.Invalid ELSE type.length := Types.Open END;
      Scanner.Leave
    ELSIF (Scanner.token = Scanner.Record) OR (Scanner.token = Scanner.Pointer) THEN
      Scanner.Expected("the name of a type")
    ELSE
      type := Type(FALSE)
    END
    RETURN type
  END FormalType;

  (* FPSection = [VAR] ident {"," ident} ":" FormalType. Its parameters go behind last, and into the tree seen. *)
  PROCEDURE Section(procedure: Types.Type; VAR last, seen: Types.Object);
    VAR first, parameter: Types.Object; isVar: BOOLEAN; type: Types.Type;
  BEGIN
    isVar := Scanner.Accept(Scanner.Var);
    first := NIL;
    REPEAT
      parameter := Types.NewObject(Types.Variable, NIL, NIL, Scanner.position);
      parameter.name := Scanner.TakeName();
      parameter.type := Types.invalid;
      IF Types.Find(seen, parameter.name) # NIL THEN
        Types.DeclaredTwice(parameter.name, parameter.value);
        parameter.value := Errors.Nowhere
      END;
      Types.Insert(seen, parameter);
      IF last = NIL THEN procedure.parts := parameter ELSE last.next := parameter END;
      last := parameter;
      IF first = NIL THEN first := parameter END;
      INC(procedure.length)
    UNTIL ~Scanner.Accept(Scanner.Comma);
    Scanner.Expect(Scanner.Colon);
    type := FormalType();
    WHILE first # NIL DO
      first.type := type;
      IF isVar OR (type.form >= Types.Array) THEN first.class := Types.Reference END;
      IF ~isVar & (type.form >= Types.Array) THEN first.readOnly := Types.PassedByValue END;
      first := first.next
    END
  END Section;

  PROCEDURE ResultType(): Types.Type;
    VAR x: Items.Item;
  BEGIN
    Expressions.TypeName(x);
    IF x.type.form >= Types.Array THEN Items.Error(x, "a function cannot return an array or a record") END
    RETURN x.type
  END ResultType;

  (** FormalParameters = ["(" [FPSection {";" FPSection}] ")" [":" qualident]]
      Each parameter has its position as its value. *)
  PROCEDURE Signature*(type: Types.Type);
    VAR last, seen: Types.Object;
  BEGIN
    IF Scanner.token = Scanner.Colon THEN Scanner.Stop("a function without parameters has empty parentheses: `()`") END;
    IF Scanner.Accept(Scanner.LeftParen) THEN
      last := NIL;
      seen := NIL;
      IF Scanner.token # Scanner.RightParen THEN
        REPEAT Section(type, last, seen) UNTIL ~Scanner.Accept(Scanner.Semicolon)
      END;
      Scanner.Expect(Scanner.RightParen);
      IF Scanner.Accept(Scanner.Colon) THEN type.base := ResultType() END
    END
  END Signature;

  (** Parses the definition of a type that Reserve gave. *)
  PROCEDURE Define*(type: Types.Type);
  BEGIN
    Scanner.Enter;
    type.incomplete := type.form >= Types.Array;
    IF type.form = Types.Array THEN
      Array(type)
    ELSIF type.form = Types.Record THEN
      Record(type)
    ELSIF type.form = Types.Pointer THEN
      Pointer(type)
    ELSE
      Scanner.Next;
      Signature(type)
    END;
    type.incomplete := FALSE;
    IF type.form = Types.Invalid THEN
      type.level := 0;
      type.pointers := 0;
      type.parts := NIL
    END;
    Scanner.Leave
  END Define;

  (** Gives a newly declared type to the pointers that waited for it, and lists them in their order. *)
  PROCEDURE Declared*(object: Types.Object);
    VAR first, pointer, next: Types.Object;
  BEGIN
    first := Types.Find(forwardTree, object.name);
    IF (first # NIL) & (first.class = Types.Unknown) THEN
      first.class := Types.TypeName;
      next := first.waiting;
      first.waiting := NIL;
      PointTo(first.type, object.type, first.value);
      WHILE next # NIL DO
        pointer := next;
        next := pointer.waiting;
        pointer.waiting := first.waiting;
        first.waiting := pointer;
        PointTo(pointer.type, object.type, pointer.value)
      END;
      object.waiting := first
    END
  END Declared;

  (** Opens or closes a TYPE section, where a pointer may name its base before that is declared. *)
  PROCEDURE SetSection*(isOpen: BOOLEAN);
  BEGIN
    inSection := isOpen;
    forwardTree := NIL;
    firstForward := NIL;
    lastForward := NIL
  END SetSection;

  (** Reports the bases that the TYPE section did not declare. *)
  PROCEDURE CheckForwards*;
    VAR pointer: Types.Object;
  BEGIN
    WHILE firstForward # NIL DO
      IF firstForward.class = Types.Unknown THEN
        pointer := Expressions.Undeclared(firstForward.name, firstForward.value);
        Declared(pointer)
      END;
      firstForward := firstForward.next
    END
  END CheckForwards;

BEGIN
  define := Define
END CompilerDefinitions.
