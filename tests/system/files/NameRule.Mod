(** Tells which names the system takes. *)
MODULE NameRule;
  IMPORT Files, TextNames;

  (** For each string in the file Names, writes to Answers whether Files takes it, and whether commands do. *)
  PROCEDURE Judge*;
    VAR reader, writer: Files.Rider; answers: Files.File; name: TextNames.Word;
  BEGIN
    answers := Files.New("Answers");
    Files.Set(writer, answers, 0);
    Files.Set(reader, Files.Old("Names"), 0);
    Files.ReadString(reader, name);
    WHILE ~reader.eof DO
      Files.WriteByte(writer, ORD(Files.New(name) # NIL));
      Files.WriteByte(writer, ORD(TextNames.IsName(name)));
      Files.ReadString(reader, name)
    END;
    Files.Register(answers)
  END Judge;

END NameRule.
