(** Reads the arguments of a command. They follow its name; a ^ in their place stands for the selection. *)
MODULE Arguments;
  IMPORT Fonts, Texts, Oberon, TextCalls;

  CONST
    CR = 0DX;

  TYPE
    (** A scanner that gives class Texts.Inval at the end of the text, or behind a selection that it reads. *)
    Scanner* = RECORD (Texts.Scanner)
      text*: Texts.Text;
      start*: INTEGER;  (** where the latest symbol begins *)
      limit: INTEGER
    END;

    Selection* = RECORD
      text*: Texts.Text;
      beg*, end*: INTEGER
    END;

  (** Finds the latest selection. If there is none, the log says so. *)
  PROCEDURE Selected*(VAR selection: Selection): BOOLEAN;
    VAR time: INTEGER;
  BEGIN
    Oberon.GetSelection(selection.text, selection.beg, selection.end, time);
    IF time < 0 THEN TextCalls.Say("Nothing is selected. ", "Drag with the right button.", "") END
    RETURN time >= 0
  END Selected;

  (** The position behind the latest symbol. *)
  PROCEDURE End*(VAR scanner: Scanner): INTEGER;
    RETURN Texts.Pos(scanner) - ORD(~scanner.eot)
  END End;

  PROCEDURE ScanFrom(VAR scanner: Scanner; pos: INTEGER);
    VAR reader: Texts.Reader; ch: CHAR;
  BEGIN
    Texts.OpenReader(reader, scanner.text, pos);
    Texts.Read(reader, ch);
    WHILE (pos < scanner.limit) & (ch <= " ") DO
      Texts.Read(reader, ch);
      INC(pos)
    END;
    scanner.start := pos;
    Texts.OpenScanner(scanner, scanner.text, pos);
    IF pos < scanner.limit THEN Texts.Scan(scanner) ELSE scanner.class := Texts.Inval END
  END ScanFrom;

  (** Reads the next symbol. *)
  PROCEDURE Next*(VAR scanner: Scanner);
  BEGIN
    IF scanner.class # Texts.Inval THEN ScanFrom(scanner, End(scanner)) END
  END Next;

  (** Whether the latest symbol is the character ch. *)
  PROCEDURE Is*(scanner: Scanner; ch: CHAR): BOOLEAN;
    RETURN (scanner.class = Texts.Char) & (scanner.c = ch)
  END Is;

  PROCEDURE OpenSelection(VAR scanner: Scanner);
    VAR selection: Selection;
  BEGIN
    scanner.class := Texts.Inval;
    IF Selected(selection) THEN
      scanner.text := selection.text;
      scanner.limit := selection.end;
      ScanFrom(scanner, selection.beg)
    END
  END OpenSelection;

  (** Reads the first symbol of the selection, and lets Next go on to the end of that line. *)
  PROCEDURE OpenSelectedLine*(VAR scanner: Scanner);
    VAR reader: Texts.Reader; ch: CHAR;
  BEGIN
    OpenSelection(scanner);
    IF scanner.class # Texts.Inval THEN
      Texts.OpenReader(reader, scanner.text, scanner.start);
      REPEAT Texts.Read(reader, ch) UNTIL reader.eot OR (ch = CR);
      scanner.limit := Texts.Pos(reader) - ORD(~reader.eot)
    END
  END OpenSelectedLine;

  (** Reads the first argument of the running command. *)
  PROCEDURE Open*(VAR scanner: Scanner);
  BEGIN
    scanner.text := Oberon.Par.text;
    scanner.limit := scanner.text.len;
    ScanFrom(scanner, Oberon.Par.pos);
    IF Is(scanner, "^") THEN OpenSelection(scanner) END
  END Open;

  (** Reads the latest symbol again as all characters up to a blank or ~, as far as word holds them. *)
  PROCEDURE GetWord*(VAR scanner: Scanner; VAR word: ARRAY OF CHAR);
    VAR reader: Texts.Reader; ch: CHAR; length: INTEGER;
  BEGIN
    length := 0;
    IF scanner.class # Texts.Inval THEN
      Texts.OpenReader(reader, scanner.text, scanner.start);
      Texts.Read(reader, ch);
      WHILE (ch > " ") & (ch # "~") & (length < LEN(word) - 1) DO
        word[length] := ch;
        INC(length);
        Texts.Read(reader, ch)
      END
    END;
    word[length] := 0X
  END GetWord;

  (** Reads the one argument of command as a number. If it is none, the log says so. *)
  PROCEDURE Number*(command: ARRAY OF CHAR; VAR number: INTEGER): BOOLEAN;
    VAR scanner: Scanner;
  BEGIN
    Open(scanner);
    IF scanner.class = Texts.Int THEN number := scanner.i ELSE TextCalls.Say(command, " needs a number", "") END
    RETURN scanner.class = Texts.Int
  END Number;

  (** The font that the one argument names. If there is none, the log says so and the result is NIL. *)
  PROCEDURE Font*(): Fonts.Font;
    VAR scanner: Scanner; font: Fonts.Font;
  BEGIN
    Open(scanner);
    font := NIL;
    IF scanner.class # Texts.Name THEN
      TextCalls.Say("The name of a font must follow, as in ", Fonts.Default.name, "")
    ELSE
      font := Fonts.This(scanner.s);
      IF font.name # scanner.s THEN
        TextCalls.Say("There is no font ", scanner.s, "");
        font := NIL
      END
    END
    RETURN font
  END Font;

END Arguments.
