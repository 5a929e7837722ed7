(** Takes Damaged.Text through all that Texts does with a file. *)
MODULE TextTrip;
  IMPORT Texts, Out;

  PROCEDURE ScanAll(text: Texts.Text);
    VAR scanner: Texts.Scanner; before: INTEGER;
  BEGIN
    Texts.OpenScanner(scanner, text, 0);
    WHILE ~scanner.eot DO
      before := Texts.Pos(scanner);
      Texts.Scan(scanner);
      ASSERT(Texts.Pos(scanner) > before)
    END;
    ASSERT(Texts.Pos(scanner) = text.len + 1)
  END ScanAll;

  PROCEDURE Compare(first, second: Texts.Text);
    VAR a, b: Texts.Reader; x, y: CHAR;
  BEGIN
    Texts.OpenReader(a, first, 0);
    Texts.OpenReader(b, second, 0);
    REPEAT
      Texts.Read(a, x);
      Texts.Read(b, y);
      ASSERT((x = y) & (a.eot = b.eot) & (a.fnt.name = b.fnt.name) & (a.col = b.col) & (a.voff = b.voff))
    UNTIL a.eot
  END Compare;

  (** Scans the text, stores it and gets it back the same. Then it says "sound", or what is wrong. *)
  PROCEDURE Go*;
    VAR text, copy: Texts.Text; cause: ARRAY 48 OF CHAR;
  BEGIN
    NEW(text);
    Texts.Open(text, "Damaged.Text");
    ScanAll(text);
    Texts.Close(text, "Copy.Text");
    NEW(copy);
    Texts.Open(copy, "Copy.Text");
    ASSERT(~Texts.Damaged(copy, cause));
    Compare(text, copy);
    IF Texts.Damaged(text, cause) THEN Out.String(cause) ELSE Out.String("sound") END;
    Out.Ln
  END Go;

END TextTrip.
