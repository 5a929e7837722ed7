(** Stands in for module Oberon under a cross-compiler: a log and a command's parameters, as texts of
    the module Texts that the compiler uses. The host puts further, empty procedures at the mark. *)
MODULE Oberon;
  IMPORT Texts, CrossHost;

  VAR
    Log*: Texts.Text;
    Par*: RECORD
      text*: Texts.Text;
      pos*: INTEGER
    END;
    writer: Texts.Writer;

  (*FURTHER*)

  (** There is never a selection. *)
  PROCEDURE GetSelection*(VAR text: Texts.Text; VAR beg, end, time: INTEGER);
  BEGIN
    time := -1
  END GetSelection;

  PROCEDURE Ignore(text: Texts.Text; op, beg, end: INTEGER);
  END Ignore;

  PROCEDURE NewText(): Texts.Text;
    VAR text: Texts.Text;
  BEGIN
    NEW(text);
    Texts.Open(text, "");
    text.notify := Ignore
    RETURN text
  END NewText;

  (** Fetches the parameters of the running command. *)
  PROCEDURE EnterCommand*;
    VAR ch: CHAR;
  BEGIN
    CrossHost.OpenParameters;
    WHILE CrossHost.ReadParameter(ch) DO
      Texts.Write(writer, ch)
    END;
    Par.text := NewText();
    Par.pos := 0;
    Texts.Append(Par.text, writer.buf)
  END EnterCommand;

  (** Moves the contents of Log to the system's log. *)
  PROCEDURE LeaveCommand*;
    VAR reader: Texts.Reader; ch: CHAR;
  BEGIN
    Texts.OpenReader(reader, Log, 0);
    Texts.Read(reader, ch);
    WHILE ~reader.eot DO
      CrossHost.WriteLog(ch);
      Texts.Read(reader, ch)
    END;
    CrossHost.ShowLog;
    Log := NewText()
  END LeaveCommand;

BEGIN
  Texts.OpenWriter(writer);
  Log := NewText()
END Oberon.
