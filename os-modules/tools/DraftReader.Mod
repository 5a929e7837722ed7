(** Makes a text again from the files of its draft, whose format DraftFiles describes.
    Only a start that finds a draft loads it. *)
MODULE DraftReader;
  IMPORT Host, FileDir, Files, Texts, DraftFiles;

  CONST
    (** Results of Load *)
    Sound* = 0;
    CutShort* = 1;  (** The edits up to a damaged one are back. *)
    Damaged* = 2;
    LacksBasis* = 3;

    LongEdit = 1024;

  PROCEDURE ReadHeader(VAR rider: Files.Rider; VAR header: DraftFiles.Header): BOOLEAN;
    VAR mark: INTEGER; isTool: BYTE;
  BEGIN
    Files.ReadInt(rider, mark);
    Files.ReadString(rider, header.title);
    Files.ReadString(rider, header.source);
    Files.ReadInt(rider, header.basisLength);
    Files.ReadInt(rider, header.basisSum);
    Files.ReadByte(rider, isTool);
    header.isTool := isTool # 0
    RETURN (mark = DraftFiles.Mark) & ~rider.eof
  END ReadHeader;

  (* Opens the text on its basis, or empty, and tells whether it has the basis that the edits were made on. *)
  PROCEDURE OpenBasis(VAR draft: DraftFiles.Draft): BOOLEAN;
    VAR name: FileDir.FileName; copy, file: Files.File; fits: BOOLEAN;
  BEGIN
    DraftFiles.GetBasisName(draft.name, name);
    copy := DraftFiles.Old(name);
    file := copy;
    IF copy = NIL THEN file := Files.Old(draft.header.source) END;
    fits := (file # NIL) & (Files.Length(file) = draft.header.basisLength)
      & ((copy # NIL) OR (DraftFiles.Sum(file) = draft.header.basisSum));
    IF fits & (copy # NIL) THEN
      Host.HideFolder;
      Texts.Open(draft.text, name);
      Host.ShowFolder
    ELSIF fits THEN
      Texts.Open(draft.text, draft.header.source);
      draft.basis := DraftFiles.New(name)
    ELSE
      Texts.Open(draft.text, "")
    END;
    DraftFiles.NoteOrigin(draft, fits)
    RETURN fits OR (draft.header.basisLength = DraftFiles.NoBasis)
  END OpenBasis;

  (* Short edits go through one writer, so that what was typed in a row is one piece again. *)
  PROCEDURE Take(part: Texts.Text; VAR writer: Texts.Writer);
    VAR reader: Texts.Reader; ch: CHAR; i: INTEGER;
  BEGIN
    IF part.len >= LongEdit THEN
      Texts.Save(part, 0, part.len, writer.buf)
    ELSE
      Texts.OpenReader(reader, part, 0);
      FOR i := 1 TO part.len DO
        Texts.Read(reader, ch);
        writer.fnt := reader.fnt;
        writer.col := reader.col;
        writer.voff := reader.voff;
        Texts.Write(writer, ch)
      END
    END
  END Take;

  (* Makes the edits at rider in text for as long as they are sound, and sets pos behind the last one, or to -1. *)
  PROCEDURE Replay(VAR rider: Files.Rider; text: Texts.Text; VAR pos: INTEGER): INTEGER;
    VAR part: Texts.Text; writer: Texts.Writer; removed: Texts.Buffer; front, back, check, result: INTEGER;
  BEGIN
    NEW(part);
    NEW(removed);
    Texts.OpenWriter(writer);
    pos := -1;
    REPEAT
      Files.ReadInt(rider, front);
      Files.ReadInt(rider, back);
      Texts.Load(rider, part);
      Files.ReadInt(rider, check);
      IF rider.eof OR (check # DraftFiles.Check(front, back, part.len)) THEN
        result := Damaged
      ELSIF (front < 0) OR (back < 0) OR (front > text.len - back) THEN
        result := LacksBasis
      ELSE
        result := Sound;
        Texts.Delete(text, front, text.len - back, removed);
        Take(part, writer);
        Texts.Insert(text, front, writer.buf);
        pos := front + part.len
      END
    UNTIL (result # Sound) OR (Files.Pos(rider) = Files.Length(Files.Base(rider)))
    RETURN result
  END Replay;

  (** Makes draft the one with this name, and sets pos behind its latest edit. It changes no file. *)
  PROCEDURE Load*(VAR draft: DraftFiles.Draft; name: FileDir.FileName; VAR pos: INTEGER): INTEGER;
    VAR rider: Files.Rider; result: INTEGER; hasBasis: BOOLEAN;
  BEGIN
    draft.name := name;
    Files.Set(rider, DraftFiles.Old(name), 0);
    result := Damaged;
    IF ReadHeader(rider, draft.header) THEN
      NEW(draft.text);
      hasBasis := OpenBasis(draft);
      result := Replay(rider, draft.text, pos);
      IF result = Sound THEN
        draft.edits := Files.Base(rider)
      ELSIF pos >= 0 THEN
        result := CutShort
      ELSIF hasBasis THEN
        result := Damaged
      END
    END
    RETURN result
  END Load;

END DraftReader.
