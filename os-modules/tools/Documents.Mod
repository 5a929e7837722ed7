(** A file has one text, however often it is opened. *)
MODULE Documents;
  IMPORT Files, Viewers, TextFiles, Texts, TextNames, TextCalls, TextFrames, Desk, Drafts;

  PROCEDURE OriginOf(text: Texts.Text): TextFiles.Origin;
    RETURN TextFiles.At(Texts.Origin(text))
  END OriginOf;

  (* The text that stands for the file name in some viewer, or NIL. *)
  PROCEDURE Shown(name: ARRAY OF CHAR): Texts.Text;
    VAR frame: TextFrames.Frame; title: TextNames.Word; text: Texts.Text; n: INTEGER;
  BEGIN
    text := NIL;
    n := 0;
    WHILE Viewers.Nth(n) # NIL DO
      frame := Desk.MainFrame(Viewers.Nth(n));
      Desk.GetTitle(Viewers.Nth(n), title);
      IF (frame # NIL) & (title = name)
        & (frame.text.changed OR (text = NIL) & (TextFiles.Named(OriginOf(frame.text), name) # NIL))
      THEN
        text := frame.text
      END;
      INC(n)
    END
    RETURN text
  END Shown;

  (* Makes text what the file name holds now, in all of its viewers. *)
  PROCEDURE Reload(text: Texts.Text; name: ARRAY OF CHAR);
    VAR fresh: Texts.Text; removed: Texts.Buffer;
  BEGIN
    fresh := Desk.Load(name);  (* first, so that a file that cannot be read leaves text as it is *)
    NEW(removed);
    Texts.Delete(text, 0, text.len, removed);
    Texts.Open(text, name);
    TextFrames.NotifyDisplay(text, Texts.insert, 0, text.len);
    TextFrames.NotifyDisplay(text, Texts.unmark, 0, 0)
  END Reload;

  (** The text of the file name if it is open or has unstored edits, or else NIL. One without such edits
      is brought up to date. *)
  PROCEDURE Find*(name: ARRAY OF CHAR): Texts.Text;
    VAR text: Texts.Text; origin: TextFiles.Origin;
  BEGIN
    text := Shown(name);
    IF (text = NIL) OR ~text.changed & (Drafts.Titled(name) # NIL) THEN text := Drafts.Titled(name) END;
    IF text # NIL THEN
      origin := TextFiles.Named(OriginOf(text), name);
      IF origin = NIL THEN
        (* it has never been in that file *)
      ELSIF text.changed THEN
        IF TextFiles.IsOutdated(origin) THEN
          TextCalls.Say(name, " has unstored edits, and its file has changed too. ", "A store keeps both.")
        END
      ELSIF (origin # OriginOf(text)) & (Files.Old(name) # NIL) OR TextFiles.IsOutdated(origin) THEN
        Reload(text, name)
      END
    END
    RETURN text
  END Find;

  (** The text of the file name. It is empty if there is none. *)
  PROCEDURE Text*(name: ARRAY OF CHAR): Texts.Text;
    VAR text: Texts.Text;
  BEGIN
    text := Find(name);
    IF text = NIL THEN text := Desk.Load(name) END
    RETURN text
  END Text;

END Documents.
