(** The part of the Oakwood module Out that the tests use, for a system that has none.
    Each line goes to the log when it ends. *)
MODULE Out;
  IMPORT Texts, Oberon;
  VAR writer: Texts.Writer;

  PROCEDURE Char*(ch: CHAR);
  BEGIN
    Texts.Write(writer, ch)
  END Char;

  PROCEDURE String*(text: ARRAY OF CHAR);
  BEGIN
    Texts.WriteString(writer, text)
  END String;

  (** Writes value in decimal, right-aligned in a field of at least width characters. *)
  PROCEDURE Int*(value, width: INTEGER);
  BEGIN
    IF value = 80000000H THEN  (* Texts would put a blank before it, whatever the width *)
      Texts.WriteInt(writer, -214748364, width - 1);
      Char("8")
    ELSE
      Texts.WriteInt(writer, value, width)
    END
  END Int;

  PROCEDURE Ln*;
  BEGIN
    Texts.WriteLn(writer);
    Texts.Append(Oberon.Log, writer.buf)
  END Ln;

BEGIN
  Texts.OpenWriter(writer)
END Out.
