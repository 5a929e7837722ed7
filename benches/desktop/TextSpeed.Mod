(** The small steps of text frames, ten to a command. It uses only the stock interfaces, so it runs on any system. *)
MODULE TextSpeed;
  IMPORT Display, Viewers, Fonts, Texts, Oberon, MenuViewers, TextFrames;

  CONST
    Lines = 400;
    Rounds = 10;

  VAR
    frame: TextFrames.Frame;
    writer: Texts.Writer;
    starts: ARRAY Lines OF INTEGER;

  (** Fills the left track with a text that looks like a program. *)
  PROCEDURE Open*;
    VAR viewer: Viewers.Viewer; text: Texts.Text; line, i: INTEGER;
  BEGIN
    viewer := Viewers.This(0, 0);
    IF viewer.state > 1 THEN Viewers.Close(viewer) END;
    text := TextFrames.Text("");
    FOR line := 0 TO Lines - 1 DO
      starts[line] := writer.buf.len;
      FOR i := 0 TO line MOD 4 DO Texts.WriteString(writer, "  ") END;
      FOR i := 0 TO line MOD 3 DO Texts.WriteString(writer, "total := total + Size(item); ") END;
      Texts.WriteLn(writer)
    END;
    Texts.Append(text, writer.buf);
    Texts.Close(text, "Speed.Text");
    frame := TextFrames.NewText(TextFrames.Text("Speed.Text"), starts[3 * Rounds]);
    viewer := MenuViewers.New(TextFrames.NewMenu("Speed.Text", ""), frame, TextFrames.menuH, 0, Display.Height)
  END Open;

  (** By three lines at a time, as the wheel does. *)
  PROCEDURE ScrollBack*;
    VAR i: INTEGER;
  BEGIN
    FOR i := Rounds - 1 TO 0 BY -1 DO TextFrames.Show(frame, starts[3 * i]) END
  END ScrollBack;

  PROCEDURE Type*;
    VAR i: INTEGER;
  BEGIN
    TextFrames.SetCaret(frame, starts[10] + 20);
    FOR i := 1 TO Rounds DO TextFrames.Write(frame, "x", Fonts.Default, Display.white, 0) END
  END Type;

  PROCEDURE Log*;
    VAR i: INTEGER;
  BEGIN
    FOR i := 1 TO Rounds DO
      Texts.WriteString(writer, "a line of the log, of the usual length");
      Texts.WriteLn(writer);
      Texts.Append(Oberon.Log, writer.buf)
    END
  END Log;

BEGIN
  Texts.OpenWriter(writer)
END TextSpeed.
