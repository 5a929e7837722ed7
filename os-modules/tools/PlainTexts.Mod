(** Stores a text without any special looks as bare characters, so that a source stays fit for the host's tools. *)
MODULE PlainTexts;
  IMPORT Host, Files, Display, Fonts, Pieces, Texts;

  CONST
    LF = 0AX;
    CR = 0DX;

  TYPE
    LineEnd = RECORD
      hasCR, hasLF: BOOLEAN
    END;

  (** Whether bare characters would open as the same text. *)
  PROCEDURE IsPlain*(text: Texts.Text): BOOLEAN;
    VAR reader: Texts.Reader; ch: CHAR;
  BEGIN
    Texts.OpenReader(reader, text, 0);
    Texts.Read(reader, ch);
    IF ORD(ch) # Pieces.Tag THEN
      WHILE ~reader.eot & (ch # LF) & (reader.fnt = Fonts.Default) & (reader.voff = 0)
        & ((reader.col = Pieces.DefaultColor) OR (reader.col = Display.white))
      DO
        Texts.Read(reader, ch)
      END
    END
    RETURN reader.eot
  END IsPlain;

  (* How the first line of a plain file ends. If there is none, a shared folder gets LF and the disk CR. *)
  PROCEDURE FindLineEnd(name: ARRAY OF CHAR; VAR end: LineEnd);
    VAR file: Files.File; rider: Files.Rider; ch: CHAR;
  BEGIN
    end.hasLF := Host.Shared();
    end.hasCR := ~end.hasLF;
    file := Files.Old(name);
    IF file # NIL THEN
      Files.Set(rider, file, 0);
      Files.Read(rider, ch);
      IF ORD(ch) # Pieces.Tag THEN
        WHILE ~rider.eof & (ch # CR) & (ch # LF) DO Files.Read(rider, ch) END;
        IF ~rider.eof THEN
          end.hasCR := ch = CR;
          IF end.hasCR THEN Files.Read(rider, ch) END;
          end.hasLF := ch = LF
        END
      END
    END
  END FindLineEnd;

  (** Like Texts.Close, for a text that IsPlain. It keeps the line ends of the file that it replaces. *)
  PROCEDURE Close*(text: Texts.Text; name: ARRAY OF CHAR);
    VAR file: Files.File; rider: Files.Rider; reader: Texts.Reader; end: LineEnd; ch: CHAR;
  BEGIN
    FindLineEnd(name, end);
    file := Files.New(name);
    Files.Set(rider, file, 0);
    Texts.OpenReader(reader, text, 0);
    Texts.Read(reader, ch);
    WHILE ~reader.eot DO
      IF (ch # CR) OR end.hasCR THEN Files.Write(rider, ch) END;
      IF (ch = CR) & end.hasLF THEN Files.Write(rider, LF) END;
      Texts.Read(reader, ch)
    END;
    Files.Register(file);
    text.changed := FALSE;
    IF text.notify # NIL THEN text.notify(text, Texts.unmark, 0, 0) END
  END Close;

END PlainTexts.
