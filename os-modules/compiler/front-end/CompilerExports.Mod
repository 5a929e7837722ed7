(** Writes the symbol file, with the bytes that the stock compiler of 2020 would. The grammar and the
    rules are in docs/reference/formats.md. *)
MODULE CompilerExports;
  IMPORT Files, Errors := CompilerErrors, Room := CompilerRoom, Unit := CompilerUnit, Names := CompilerNames,
    Types := CompilerTypes, Soundness := CompilerSoundness, Symbols := CompilerSymbols;

  VAR
    output: Unit.Words;  (* the file being written, behind its header *)
    word, shift: INTEGER;  (* its unfinished last word, and the bits in that *)
    sum: INTEGER;
    nextNamed: INTEGER;
    path: Types.Object;  (* an object for each type that is being written, the innermost first *)
    export: Types.Object;
    depth: INTEGER;

  PROCEDURE TooMuch(sentence: ARRAY OF CHAR);
  BEGIN
    Errors.Detail(export.name.text);
    Errors.Fail(sentence)
  END TooMuch;

  PROCEDURE WriteByte(byte: INTEGER);
  BEGIN
    INC(word, LSL(byte MOD 100H, shift));
    INC(shift, 8);
    IF shift = 32 THEN
      IF output.length >= (Symbols.MaxBytes - Symbols.HeaderBytes) DIV 4 THEN
        TooMuch("with `%`, the symbol file would be longer than 3210912 bytes")
      END;
      Unit.Add(output, word);
      INC(sum, word);
      word := 0;
      shift := 0
    END
  END WriteByte;

  PROCEDURE WriteWord(value: INTEGER);
    VAR bits: INTEGER;
  BEGIN
    FOR bits := 0 TO 24 BY 8 DO WriteByte(ASR(value, bits)) END
  END WriteWord;

  PROCEDURE WriteNumber(value: INTEGER);
  BEGIN
    WHILE (value < -40H) OR (value >= 40H) DO
      WriteByte(value MOD 80H + 80H);
      value := ASR(value, 7)
    END;
    WriteByte(value MOD 80H)
  END WriteNumber;

  PROCEDURE WriteName(name: ARRAY OF CHAR);
    VAR i: INTEGER;
  BEGIN
    i := -1;
    REPEAT
      INC(i);
      WriteByte(ORD(name[i]))
    UNTIL name[i] = 0X
  END WriteName;

  PROCEDURE WriteHiddenPointer(offset: INTEGER);
  BEGIN
    WriteByte(Types.Field);
    WriteByte(0);
    WriteNumber(offset)
  END WriteHiddenPointer;

  (* Whether type was reached from itself through types without a number, as a hidden one can be. *)
  PROCEDURE WouldNeverEnd(type: Types.Type): BOOLEAN;
    VAR step: Types.Object;
  BEGIN
    step := path;
    WHILE (step # NIL) & (step.type.reference = 0) & (step.type # type) DO step := step.next END
    RETURN (step # NIL) & (step.type = type)
  END WouldNeverEnd;

  PROCEDURE WriteType(type: Types.Type);
    VAR isNamed: BOOLEAN; step: Types.Object;

    PROCEDURE WriteParameters(parameter: Types.Object);
    BEGIN
      IF parameter # NIL THEN
        Room.CheckStack(Errors.here);
        WriteParameters(parameter.next);
        WriteByte(parameter.class);
        WriteByte(ORD(parameter.readOnly # Types.Writable));
        WriteType(parameter.type)
      END
    END WriteParameters;

    PROCEDURE WriteFields(field: Types.Object);
    BEGIN
      WHILE field # NIL DO
        IF field.exported THEN
          WriteByte(Types.Field);
          WriteName(field.name.text);
          WriteType(field.type);
          WriteNumber(field.value)
        ELSE
          Types.VisitPointers(field.type, field.value, WriteHiddenPointer)
        END;
        field := field.next
      END
    END WriteFields;

  BEGIN
    IF type = NIL THEN
      WriteByte(-Symbols.NoType)
    ELSIF type.reference # 0 THEN
      WriteByte(-type.reference)
    ELSE
      IF depth = Soundness.MaxDepth THEN
        TooMuch("the type of `%` is nested more than 512 deep, too deep for a symbol file")
      END;
      Room.CheckStack(Errors.here);
      isNamed := (type.name # NIL) & ~type.hidden;
      IF isNamed OR WouldNeverEnd(type) THEN
        IF nextNamed > Symbols.LastNamed THEN
          TooMuch("with `%`, the interface has more than the 114 named types that fit a symbol file")
        END;
        type.reference := nextNamed;
        INC(nextNamed)
      END;
      WriteByte(type.reference);
      WriteByte(type.form);
      step := Types.NewObject(Types.Unknown, NIL, type, 0);
      step.next := path;
      path := step;
      INC(depth);
      WriteType(type.base);
      IF type.form = Types.Procedure THEN
        WriteParameters(type.parts);
        WriteByte(0)
      ELSIF type.form = Types.Array THEN
        WriteNumber(type.length);
        WriteNumber(type.size)
      ELSIF type.form = Types.Record THEN
        IF type.module = NIL THEN WriteNumber(type.export) ELSE WriteNumber(0) END;
        WriteNumber(type.level);
        WriteNumber(type.size);
        WriteFields(type.parts);
        WriteByte(0)
      END;
      DEC(depth);
      path := step.next;
      Types.Release(step);
      IF isNamed & (type.module # NIL) THEN
        WriteName(type.module.name.text);
        WriteWord(type.module.key);
        WriteName(type.name.text)
      ELSE
        WriteByte(0)
      END
    END
  END WriteType;

  (* strings counts the bytes that the strings so far take behind the objects. *)
  PROCEDURE WriteObject(object: Types.Object; VAR strings: INTEGER);
    VAR pointer: Types.Object; rest: INTEGER;
  BEGIN
    IF object.class = Types.Routine THEN WriteByte(Types.Constant) ELSE WriteByte(object.class) END;
    WriteName(object.name.text);
    WriteType(object.type);
    IF object.class = Types.TypeName THEN
      pointer := object.waiting;
      WHILE pointer # NIL DO
        IF (pointer.type.name # NIL) & (pointer.type.reference # 0) THEN WriteByte(pointer.type.reference) END;
        pointer := pointer.waiting
      END;
      WriteByte(0)
    ELSIF object.string # NIL THEN
      WriteNumber(strings);
      INC(strings, 2 + object.string.length);
      rest := object.string.length;
      WHILE rest >= 40H DO
        INC(strings);
        rest := ASR(rest, 7)
      END
    ELSIF (object.class = Types.Constant) & (object.type.form = Types.Real) THEN
      WriteWord(object.value)
    ELSE
      WriteNumber(object.value)
    END
  END WriteObject;

  PROCEDURE WriteString(string: Names.String);
    VAR reader: Names.Reader; i: INTEGER;
  BEGIN
    WriteByte(Types.String);
    WriteNumber(string.length);
    Names.OpenReader(reader, string);
    FOR i := 1 TO string.length DO WriteByte(Names.Read(reader)) END
  END WriteString;

  (** Makes the contents of the symbol file from the module's objects, and sets the key. *)
  PROCEDURE Make*(first: Types.Object);
    VAR strings: INTEGER;
  BEGIN
    word := 0;
    shift := 0;
    sum := 0;
    depth := 0;
    nextNamed := Symbols.FirstNamed;
    strings := 0;
    WriteName(Unit.name);
    WriteByte(Symbols.Version);
    export := first;
    WHILE export # NIL DO
      IF export.exported THEN WriteObject(export, strings) END;
      export := export.next
    END;
    WriteByte(0);
    export := first;
    WHILE export # NIL DO
      IF export.exported & (export.string # NIL) THEN WriteString(export.string) END;
      export := export.next
    END;
    WHILE shift # 0 DO WriteByte(0) END;
    Unit.SetKey(sum)
  END Make;

  (* Whether file holds what Make made. *)
  PROCEDURE IsCurrent(file: Files.File): BOOLEAN;
    VAR rider: Files.Rider; cursor: Unit.Cursor; zero, key, next, i: INTEGER; same: BOOLEAN;
  BEGIN
    same := (file # NIL) & (Files.Length(file) = Symbols.HeaderBytes + 4 * output.length);
    IF same THEN
      Files.Set(rider, file, 0);
      Files.ReadInt(rider, zero);
      Files.ReadInt(rider, key);
      same := (zero = 0) & (key = sum);
      Unit.Rewind(cursor, output);
      FOR i := 1 TO output.length DO
        Files.ReadInt(rider, next);
        IF next # Unit.Read(cursor) THEN same := FALSE END
      END
    END
    RETURN same
  END IsCurrent;

  (** Writes what Make made, unless the file is like that already. Tells whether it wrote. *)
  PROCEDURE Register*(): BOOLEAN;
    VAR name: Unit.FileName; file: Files.File; rider: Files.Rider; isNew: BOOLEAN;
  BEGIN
    Unit.GetFileName(Unit.name, Symbols.Extension, name);
    isNew := ~IsCurrent(Files.Old(name));
    IF isNew THEN
      file := Unit.NewFile(Symbols.Extension);
      Files.Set(rider, file, 0);
      Files.WriteInt(rider, 0);
      Files.WriteInt(rider, sum);
      Unit.WriteWords(rider, output);
      Files.Register(file)
    END
    RETURN isNew
  END Register;

  (** Forgets the module. *)
  PROCEDURE Close*;
  BEGIN
    path := NIL;
    export := NIL;
    Unit.Clear(output)
  END Close;

END CompilerExports.
