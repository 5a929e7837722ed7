(** A task that lets the computer at the other end of the serial line send and fetch files.

    A request is one byte, for a transfer followed by a name and 0. A file travels in blocks of a
    length byte and that much data, each acknowledged; the first one shorter than 255 is the last.
    If the other side falls silent, the transfer is dropped and no file changes. *)
MODULE PCLink1;
  IMPORT Files, Oberon, TextCalls, RS232, StartFiles;

  CONST
    Accept = 10H;
    Refuse = 11H;
    Ping = 20H;
    Incoming = 21H;
    Outgoing = 22H;
    FullBlock = 255;
    Patience = 5000;  (* milliseconds *)

  TYPE
    Name = ARRAY 33 OF CHAR;  (* one more than a file name, so that a longer one stays malformed *)

  VAR
    task: Oberon.Task;
    broken: BOOLEAN;  (* the transfer under way has failed *)

  (* The next byte, or 0 once the transfer is broken. *)
  PROCEDURE Next(): INTEGER;
    VAR start, byte: INTEGER;
  BEGIN
    start := Oberon.Time();
    WHILE ~broken & ~RS232.Available() DO broken := Oberon.Time() - start > Patience END;
    IF broken THEN byte := 0 ELSE RS232.Rec(byte) END
    RETURN byte
  END Next;

  PROCEDURE ReceiveName(VAR name: Name);
    VAR length, byte: INTEGER;
  BEGIN
    length := 0;
    REPEAT
      byte := Next();
      name[length] := CHR(byte);
      IF length < LEN(name) - 1 THEN INC(length) END
    UNTIL byte = 0;
    name[length] := 0X
  END ReceiveName;

  (* The line has no buffer, so the disk is only touched between blocks. *)
  PROCEDURE Receive(file: Files.File);
    VAR rider: Files.Rider; block: ARRAY FullBlock OF BYTE; length, i: INTEGER;
  BEGIN
    Files.Set(rider, file, 0);
    REPEAT
      length := Next();
      FOR i := 0 TO length - 1 DO block[i] := Next() END;
      IF ~broken THEN
        Files.WriteBytes(rider, block, length);
        RS232.Send(Accept)
      END
    UNTIL broken OR (length < FullBlock);
    IF ~broken THEN
      Files.Register(file);
      RS232.Send(Accept)
    END
  END Receive;

  PROCEDURE Send(file: Files.File);
    VAR rider: Files.Rider; length, i: INTEGER; byte: BYTE;
  BEGIN
    Files.Set(rider, file, 0);
    REPEAT
      length := Files.Length(file) - Files.Pos(rider);
      IF length > FullBlock THEN length := FullBlock END;
      RS232.Send(length);
      FOR i := 1 TO length DO
        Files.ReadByte(rider, byte);
        RS232.Send(byte)
      END;
      IF Next() # Accept THEN broken := TRUE END
    UNTIL broken OR (length < FullBlock)
  END Send;

  PROCEDURE Transfer(incoming: BOOLEAN);
    VAR name: Name; file: Files.File;
  BEGIN
    ReceiveName(name);
    file := NIL;
    IF ~broken & (name[0] # 0X) THEN
      IF incoming THEN file := Files.New(name) ELSE file := Files.Old(name) END
    END;
    IF file = NIL THEN
      RS232.Send(Refuse);
      IF incoming THEN
        TextCalls.Say(name, " refused: not a file name", "")
      ELSE
        TextCalls.Say(name, " not found", "")
      END
    ELSIF incoming & ~StartFiles.MayChange(name) THEN
      RS232.Send(Refuse)
    ELSE
      RS232.Send(Accept);
      IF incoming THEN Receive(file) ELSE Send(file) END;
      IF broken THEN
        TextCalls.Say(name, " dropped: the other side stopped answering", "")
      ELSIF incoming THEN
        TextCalls.Say(name, " received", "")
      ELSE
        TextCalls.Say(name, " sent", "")
      END
    END
  END Transfer;

  PROCEDURE Serve;
    VAR request: INTEGER;
  BEGIN
    IF RS232.Available() THEN
      broken := FALSE;
      RS232.Rec(request);
      IF request = Ping THEN
        RS232.Send(Accept)
      ELSIF (request = Incoming) OR (request = Outgoing) THEN
        Transfer(request = Incoming)
      END
    END
  END Serve;

  (** Starts listening to the serial line. *)
  PROCEDURE Run*;
  BEGIN
    Oberon.Install(task);
    TextCalls.Say("PCLink", " is listening", "")
  END Run;

  (** Stops listening. *)
  PROCEDURE Stop*;
  BEGIN
    Oberon.Remove(task);
    TextCalls.Say("PCLink", " has stopped", "")
  END Stop;

BEGIN
  task := Oberon.NewTask(Serve, 0)
END PCLink1.
