(** Commands that trap or never end. The tests find the lines by their comments. *)
MODULE Faults;
  IMPORT Input, Texts, Oberon;

  VAR
    table: ARRAY 4 OF INTEGER;
    rounds: INTEGER;

  PROCEDURE Store(index: INTEGER);
  BEGIN
    table[index] := 1  (* store *)
  END Store;

  PROCEDURE Descend(depth: INTEGER);
  BEGIN
    IF depth > 0 THEN
      Descend(depth - 1)  (* descend *)
    ELSE
      Store(LEN(table) - depth)  (* bottom *)
    END
  END Descend;

  PROCEDURE Index*;
  BEGIN
    Descend(3)  (* index *)
  END Index;

  PROCEDURE Recurse*;
  BEGIN
    Recurse;
    INC(rounds)
  END Recurse;

  PROCEDURE RecurseWide*;
    VAR words: ARRAY 1000 OF INTEGER;
  BEGIN
    words[rounds MOD 1000] := 0;
    RecurseWide;
    INC(rounds)
  END RecurseWide;

  PROCEDURE Spin*;
  BEGIN
    REPEAT INC(rounds) UNTIL FALSE  (* spin *)
  END Spin;

  (** Spends nearly all its time in the system. *)
  PROCEDURE Scribble*;
    VAR writer: Texts.Writer;
  BEGIN
    Texts.OpenWriter(writer);
    REPEAT
      Texts.WriteString(writer, "whole");
      Texts.WriteLn(writer);
      Texts.Append(Oberon.Log, writer.buf)
    UNTIL FALSE
  END Scribble;

  PROCEDURE AwaitKey*;
    VAR key: CHAR;
  BEGIN
    Input.Read(key)
  END AwaitKey;

  PROCEDURE AwaitMouse*;
    VAR keys: SET; x, y: INTEGER;
  BEGIN
    REPEAT Input.Mouse(keys, x, y) UNTIL keys # {}
  END AwaitMouse;

  PROCEDURE Count*;
    VAR i, sum: INTEGER;
  BEGIN
    sum := 0;
    FOR i := 1 TO 100 DO INC(sum, i) END;
    ASSERT(sum = 5050)
  END Count;

END Faults.
