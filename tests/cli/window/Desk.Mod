(** Commands for tests in a window. *)
MODULE Desk;
  IMPORT SYSTEM, Kernel, Files, Texts, Oberon;
  CONST
    ClipboardLength = -24;
    ClipboardData = -20;
  VAR writer: Texts.Writer;

  (** Logs the clipboard's text, and puts it back with a last line of its own. *)
  PROCEDURE Paste*;
    VAR text: ARRAY 64 OF CHAR; length, i: INTEGER;
  BEGIN
    SYSTEM.GET(ClipboardLength, length);
    FOR i := 0 TO length - 1 DO
      SYSTEM.GET(ClipboardData, text[i]);
      Texts.Write(writer, text[i])
    END;
    Texts.Append(Oberon.Log, writer.buf);
    text[length] := 0DX;
    text[length + 1] := "!";
    SYSTEM.PUT(ClipboardLength, length + 2);
    FOR i := 0 TO length + 1 DO SYSTEM.PUT(ClipboardData, text[i]) END;
    LED(1)
  END Paste;

  (** Writes a file of 100 kB. *)
  PROCEDURE Save*;
    VAR file: Files.File; rider: Files.Rider; i: INTEGER;
  BEGIN
    file := Files.New("Saved.Data");
    Files.Set(rider, file, 0);
    FOR i := 1 TO 100000 DO Files.WriteByte(rider, 7) END;
    Files.Register(file);
    LED(2)
  END Save;

  (** Waits for half a second of the machine's time. *)
  PROCEDURE Wait*;
    VAR end: INTEGER;
  BEGIN
    end := Kernel.Time() + 500;
    REPEAT UNTIL Kernel.Time() >= end;
    LED(3)
  END Wait;

  (** Computes for several minutes of the machine's time. *)
  PROCEDURE Compute*;
    VAR i, x: INTEGER;
  BEGIN
    x := 1;
    FOR i := 1 TO 50000000 DO x := x * x * i END;
    LED(4)
  END Compute;

BEGIN
  Texts.OpenWriter(writer)
END Desk.
