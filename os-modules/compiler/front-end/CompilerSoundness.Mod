(** Checks the types that come from a symbol file, which may be damaged in any way, so that the rest of
    the compiler can trust them like its own. *)
MODULE CompilerSoundness;
  IMPORT Errors := CompilerErrors, Room := CompilerRoom, Types := CompilerTypes;

  CONST
    MaxDepth* = 512;  (** How deep the types of a symbol file may nest. *)

  (** Reports that the symbol file of module has what cause names. It does not return. *)
  PROCEDURE Damaged*(module: Types.Module; cause: ARRAY OF CHAR);
  BEGIN
    Errors.Detail(module.name.text);
    Errors.Detail(cause);
    Errors.Fail("the symbol file of `%` is damaged: it has %; compile that module again")
  END Damaged;

  (** Whether a declaration can name type. *)
  PROCEDURE IsDeclarable*(type: Types.Type): BOOLEAN;
    RETURN (type.form # Types.Nil) & (type.form # Types.String)
  END IsDeclarable;

  (** Whether a variable, field or element can have type. *)
  PROCEDURE HasSize*(type: Types.Type): BOOLEAN;
    RETURN IsDeclarable(type) & ~Types.IsOpen(type)
  END HasSize;

  (* This must happen once, so it waits until it is known that record does not contain itself. *)
  PROCEDURE ListFields(record: Types.Type);
    VAR field: Types.Object;
  BEGIN
    field := record.parts;
    WHILE field # NIL DO
      IF field.exported THEN Types.Insert(record.fields, field) END;
      field := field.next
    END
  END ListFields;

  (* Checks what the compiler takes for granted about a type, and counts its pointers. A type can be
     referred to while it is being read, so this waits for the end of the file. *)
  PROCEDURE Complete(type: Types.Type; depth: INTEGER);
    VAR sound: BOOLEAN; part, kept: Types.Object; inherited, used: INTEGER;
  BEGIN
    IF type.incomplete THEN
      IF depth > MaxDepth THEN Damaged(type.module, "a type that contains itself") END;
      Room.CheckStack(Errors.here);
      part := type.parts;
      IF type.form = Types.Pointer THEN
        sound := type.base.form = Types.Record
      ELSIF type.form = Types.Procedure THEN
        WHILE (part # NIL) & IsDeclarable(part.type) DO part := part.next END;
        sound := (part = NIL) & ((type.base = NIL) OR IsDeclarable(type.base) & (type.base.form < Types.Array))
      ELSIF Types.IsOpen(type) THEN
        Complete(type.base, depth + 1);
        sound := IsDeclarable(type.base)
      ELSIF type.form = Types.Array THEN
        Complete(type.base, depth + 1);
        sound := HasSize(type.base) & ((type.base.size = 0) OR (type.length <= type.size DIV type.base.size));
        IF type.base.pointers > 0 THEN type.pointers := type.length * type.base.pointers END
      ELSE
        inherited := 0;
        sound := type.level = 0;
        IF type.base # NIL THEN
          Complete(type.base, depth + 1);
          sound := (type.base.form = Types.Record) & (type.level = type.base.level + 1);
          inherited := type.base.size;
          type.pointers := type.base.pointers
        END;
        used := inherited;
        kept := NIL;
        WHILE sound & (part # NIL) DO
          IF part.value >= inherited THEN
            Complete(part.type, depth + 1);
            INC(used, part.type.size);
            INC(type.pointers, part.type.pointers);
            sound := (~part.exported OR HasSize(part.type)) & (part.value + part.type.size <= type.size)
              & (used <= type.size);
            kept := part
          ELSIF kept = NIL THEN  (* compilers before 2019 repeat the fields of the base *)
            type.parts := part.next
          ELSE
            kept.next := part.next
          END;
          part := part.next
        END;
        sound := sound & (used <= type.size)
      END;
      IF ~sound THEN Damaged(type.module, "a type whose parts do not fit it") END;
      IF type.form = Types.Record THEN ListFields(type) END;
      type.incomplete := FALSE
    END
  END Complete;

  (** Completes the types that were made since before. *)
  PROCEDURE CompleteSince*(before: Types.Type);
    VAR type: Types.Type;
  BEGIN
    type := Types.newestType;
    WHILE type # before DO
      Complete(type, 1);
      type := type.older
    END
  END CompleteSince;

END CompilerSoundness.
