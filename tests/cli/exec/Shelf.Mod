(** Commands that work on the files whose names follow them. *)
MODULE Shelf;
  IMPORT Files, Texts, Oberon, Out;

  VAR first, second: ARRAY 32 OF CHAR;

  PROCEDURE TakeNames;
    VAR scanner: Texts.Scanner;
  BEGIN
    Texts.OpenScanner(scanner, Oberon.Par.text, Oberon.Par.pos);
    Texts.Scan(scanner);
    first := scanner.s;
    Texts.Scan(scanner);
    second := scanner.s
  END TakeNames;

  (* An unregistered copy of the first file under the second name. *)
  PROCEDURE Duplicate(): Files.File;
    VAR old, new: Files.File; reader, writer: Files.Rider; value: BYTE;
  BEGIN
    TakeNames;
    old := Files.Old(first);
    new := NIL;
    IF old = NIL THEN
      Out.String("none");
      Out.Ln
    ELSE
      new := Files.New(second);
      Files.Set(reader, old, 0);
      Files.Set(writer, new, 0);
      Files.ReadByte(reader, value);
      WHILE ~reader.eof DO
        Files.WriteByte(writer, value);
        Files.ReadByte(reader, value)
      END
    END
    RETURN new
  END Duplicate;

  PROCEDURE Copy*;
    VAR new: Files.File;
  BEGIN
    new := Duplicate();
    IF new # NIL THEN Files.Register(new) END
  END Copy;

  (** Writes and flushes a copy, but traps before it is registered. *)
  PROCEDURE FailToCopy*;
  BEGIN
    Files.Close(Duplicate());
    ASSERT(first = "")
  END FailToCopy;

  PROCEDURE Rename*;
    VAR result: INTEGER;
  BEGIN
    TakeNames;
    Files.Rename(first, second, result)
  END Rename;

  PROCEDURE Delete*;
    VAR result: INTEGER;
  BEGIN
    TakeNames;
    Files.Delete(first, result)
  END Delete;

END Shelf.
