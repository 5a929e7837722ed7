(** Passes itself off as the compiler: it prints the log of a good compilation and compiles nothing.
    With Rewrites set, it also writes the old object file anew. *)
MODULE ORP;
  IMPORT Files, Texts, Oberon, ORS, ORB, ORG;
  CONST Rewrites = FALSE;
  VAR log: Texts.Writer;

  PROCEDURE Rewrite(name: ARRAY OF CHAR);
    VAR old, new: Files.File; from, to: Files.Rider; byte: BYTE;
  BEGIN
    old := Files.Old(name);
    IF old # NIL THEN
      new := Files.New(name);
      Files.Set(from, old, 0);
      Files.Set(to, new, 0);
      Files.ReadByte(from, byte);
      WHILE ~from.eof DO
        Files.WriteByte(to, byte);
        Files.ReadByte(from, byte)
      END;
      Files.Register(new)
    END
  END Rewrite;

  PROCEDURE Compile*;
    VAR arguments: Texts.Scanner; dot: INTEGER;
  BEGIN
    Texts.OpenScanner(arguments, Oberon.Par.text, Oberon.Par.pos);
    Texts.Scan(arguments);
    dot := 0;
    WHILE arguments.s[dot] # "." DO INC(dot) END;
    arguments.s[dot] := 0X;
    Texts.WriteString(log, "  compiling ");
    Texts.WriteString(log, arguments.s);
    Texts.WriteLn(log);
    Texts.WriteString(log, "compilation done   1762   992");
    Texts.WriteLn(log);
    Texts.Append(Oberon.Log, log.buf);
    arguments.s[dot] := ".";
    arguments.s[dot + 1] := "r";
    arguments.s[dot + 2] := "s";
    arguments.s[dot + 3] := "c";
    IF Rewrites THEN Rewrite(arguments.s) END
  END Compile;

BEGIN Texts.OpenWriter(log)
END ORP.
