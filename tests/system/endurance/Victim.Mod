(** Has something in every part of its object file. *)
MODULE Victim;
  IMPORT Kernel, Display, Texts, Oberon;

  TYPE
    Frame = POINTER TO FrameDesc;
    FrameDesc = RECORD (Display.FrameDesc)
      text: Texts.Text
    END;

  VAR
    frames: ARRAY 3 OF Display.Frame;
    log: Texts.Writer;

  (** Says "whole" if its types, pointers and imports work. *)
  PROCEDURE Speak*;
  BEGIN
    Kernel.Scan;
    ASSERT(frames[2](Frame).text = Oberon.Log);
    Texts.WriteString(log, "whole");
    Texts.WriteLn(log);
    Texts.Append(Oberon.Log, log.buf)
  END Speak;

  PROCEDURE Descend(depth: INTEGER);
  BEGIN
    ASSERT(frames[depth] # NIL);
    Descend(depth + 1)
  END Descend;

  (** Traps some calls deep, so that the report reads the source map. *)
  PROCEDURE Fail*;
  BEGIN
    Descend(0)
  END Fail;

  PROCEDURE Fill;
    VAR frame: Frame; i: INTEGER;
  BEGIN
    FOR i := 0 TO LEN(frames) - 1 DO
      NEW(frame);
      frame.text := Oberon.Log;
      frames[i] := frame
    END
  END Fill;

BEGIN
  Texts.OpenWriter(log);
  Fill
END Victim.
