(** What a cross-compiler needs of the system that it runs on. No type of Texts shows here, because
    the compiler may bring a module Texts of its own. *)
MODULE CrossHost;
  IMPORT Texts, Oberon;

  VAR
    reader: Texts.Reader;
    writer: Texts.Writer;

  (** Starts to read the parameters of the running command. *)
  PROCEDURE OpenParameters*;
  BEGIN
    Texts.OpenReader(reader, Oberon.Par.text, Oberon.Par.pos)
  END OpenParameters;

  (** Gives their next character, or FALSE at their end. *)
  PROCEDURE ReadParameter*(VAR ch: CHAR): BOOLEAN;
  BEGIN
    Texts.Read(reader, ch)
    RETURN ~reader.eot
  END ReadParameter;

  (** Adds a character to what ShowLog will show. *)
  PROCEDURE WriteLog*(ch: CHAR);
  BEGIN
    Texts.Write(writer, ch)
  END WriteLog;

  (** Appends the written characters to the system's log. *)
  PROCEDURE ShowLog*;
  BEGIN
    Texts.Append(Oberon.Log, writer.buf)
  END ShowLog;

BEGIN
  Texts.OpenWriter(writer)
END CrossHost.
