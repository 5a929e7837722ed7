(** Commands that succeed and fail in every way that a session must tell apart. *)
MODULE Probe;
  IMPORT Input, Kernel, Texts, Oberon;

  TYPE
    Node = POINTER TO NodeDesc;
    NodeDesc = RECORD next: Node END;

  VAR
    log: Texts.Writer;

  PROCEDURE EndLine;
  BEGIN
    Texts.WriteLn(log);
    Texts.Append(Oberon.Log, log.buf)
  END EndLine;

  PROCEDURE Say(text: ARRAY OF CHAR);
  BEGIN
    Texts.WriteString(log, text);
    EndLine
  END Say;

  (** Copies its arguments to the log. *)
  PROCEDURE Echo*;
    VAR reader: Texts.Reader; ch: CHAR;
  BEGIN
    Texts.OpenReader(reader, Oberon.Par.text, Oberon.Par.pos);
    Texts.Read(reader, ch);
    WHILE ~reader.eot DO
      Texts.Write(log, ch);
      Texts.Read(reader, ch)
    END;
    EndLine
  END Echo;

  (** Writes more than the log's viewer shows, and more than its file keeps in memory. *)
  PROCEDURE Count*;
    VAR i: INTEGER;
  BEGIN
    FOR i := 1 TO 1500 DO
      Texts.WriteInt(log, i, 1);
      Texts.WriteLn(log)
    END;
    Texts.Append(Oberon.Log, log.buf)
  END Count;

  (** Replaces the log with a longer one. *)
  PROCEDURE Rewrite*;
    VAR removed: Texts.Buffer;
  BEGIN
    NEW(removed);
    Texts.OpenBuf(removed);
    Texts.Delete(Oberon.Log, 0, Oberon.Log.len, removed);
    Say("a fresh log that is longer than the one that the boot had left behind")
  END Rewrite;

  (** Leaves more than half of the heap as garbage. *)
  PROCEDURE Litter*;
    VAR node: Node; i: INTEGER;
  BEGIN
    FOR i := 1 TO 8000 DO
      NEW(node);
      node.next := NIL
    END
  END Litter;

  PROCEDURE Exhaust*;
    VAR node: Node;
  BEGIN
    Say("last words");
    REPEAT
      NEW(node);
      node.next := NIL
    UNTIL FALSE
  END Exhaust;

  PROCEDURE Fail*;
  BEGIN
    ASSERT(Oberon.Log = NIL)
  END Fail;

  PROCEDURE Abort*;
  BEGIN
    Oberon.Reset
  END Abort;

  PROCEDURE Hang*;
  BEGIN
    REPEAT UNTIL FALSE
  END Hang;

  PROCEDURE ReadKey*;
    VAR ch: CHAR;
  BEGIN
    Input.Read(ch);
    Say("got a key")
  END ReadKey;

  PROCEDURE PollKey*;
  BEGIN
    REPEAT UNTIL Input.Available() > 0
  END PollKey;

  PROCEDURE PollMouse*;
    VAR keys: SET; x, y: INTEGER;
  BEGIN
    REPEAT Input.Mouse(keys, x, y) UNTIL keys # {}
  END PollMouse;

  (** Waits for a key twice, and gives up by the clock and by a count. *)
  PROCEDURE GiveUp*;
    VAR end, rounds: INTEGER;
  BEGIN
    end := Kernel.Time() + 3000;
    REPEAT UNTIL (Input.Available() > 0) OR (Kernel.Time() > end);
    rounds := 0;
    REPEAT INC(rounds) UNTIL (Input.Available() > 0) OR (rounds = 2000000)
  END GiveUp;

  PROCEDURE Recurse*;
  BEGIN
    Recurse
  END Recurse;

BEGIN
  Texts.OpenWriter(log)
END Probe.
