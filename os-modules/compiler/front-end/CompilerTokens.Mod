(** For work on the compiler: prints the tokens of a source to the log, as the seed does. *)
MODULE CompilerTokens;
  IMPORT Errors := CompilerErrors, Scanner := CompilerScanner;

  CONST
    CR = 0DX; LF = 0AX;

  (* The token as a line: its line number, class, text, and the value of a number. *)
  PROCEDURE PrintToken;
    VAR start, end, i: INTEGER; ch, before: CHAR;
  BEGIN
    Scanner.GetExtent(start, end);
    ch := Scanner.CharacterAt(start);
    Errors.WritePadded(ASR(Scanner.position, Errors.ColumnBits), 5);
    IF Scanner.token = Scanner.Identifier THEN
      Errors.WriteString(" identifier ")
    ELSIF Scanner.token < Scanner.Identifier THEN
      IF (ch >= "A") & (ch <= "Z") THEN Errors.WriteString(" keyword    ") ELSE Errors.WriteString(" sign       ") END
    ELSIF ch < "0" THEN
      Errors.WriteString(" string     ")
    ELSIF Scanner.token = Scanner.Integer THEN
      Errors.WriteString(" integer    ")
    ELSIF Scanner.token = Scanner.Real THEN
      Errors.WriteString(" real       ")
    ELSE
      Errors.WriteString(" character  ")
    END;
    before := ch;
    FOR i := start TO end - 1 DO
      IF (ch # CR) & (ch # LF) THEN Errors.Write(ch) ELSIF (ch = CR) OR (before # CR) THEN Errors.Write(" ") END;
      before := ch;
      ch := Scanner.CharacterAt(i + 1)
    END;
    IF Scanner.token = Scanner.Real THEN
      Errors.WriteString(" =");
      Errors.WriteHex(Scanner.value);
      Errors.Write("R")
    ELSIF (Scanner.token = Scanner.Integer) OR (Scanner.token = Scanner.Character) & (before = "X") THEN
      Errors.WriteString(" = ");
      Errors.WritePadded(Scanner.value, 0)
    END;
    Errors.WriteLn
  END PrintToken;

  (** Prints the scanner's tokens up to the first "END name." *)
  PROCEDURE Print*;
    VAR matched: INTEGER;
  BEGIN
    matched := 0;
    WHILE (matched < 3) & (Scanner.token # Scanner.EndOfText) DO
      PrintToken;
      IF (matched = 1) & (Scanner.token = Scanner.Identifier) OR (matched = 2) & (Scanner.token = Scanner.Period) THEN
        INC(matched)
      ELSE
        matched := ORD(Scanner.token = Scanner.End)
      END;
      IF matched < 3 THEN Scanner.Next END
    END
  END Print;

END CompilerTokens.
