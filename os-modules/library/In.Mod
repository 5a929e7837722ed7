(** Simple input, as the Oakwood guidelines name it. It reads the text behind the running command,
    or the selection if that text starts with ^. Under "risc5 exec" it reads standard input.

    Once a read has failed, Done stays FALSE and nothing is read until the next Open. Numbers, names
    and strings may have blanks and line ends before them. Every line end is read as 0AX. *)
MODULE In;
  IMPORT HostStreams, Decimals, Numerals, Texts, Oberon;

  CONST
    LF = 0AX; CR = 0DX; Quote = 22X;

  VAR
    Done*: BOOLEAN;  (** Whether every read since Open has succeeded. *)
    reader: Texts.Reader;
    remaining: INTEGER;  (* characters of the text or the selection *)
    (* A character is fetched only when it is looked at, so that no read waits for the next line. *)
    next: CHAR;
    fetched, atEnd, afterCR: BOOLEAN;

  PROCEDURE Fetch;
  BEGIN
    IF HostStreams.attached THEN
      atEnd := ~HostStreams.Get(next)
    ELSE
      atEnd := remaining <= 0;
      IF atEnd THEN next := 0X ELSE Texts.Read(reader, next) END;
      DEC(remaining)
    END
  END Fetch;

  (* The next character, which stays there; 0X at the end. *)
  PROCEDURE Peek(): CHAR;
  BEGIN
    IF ~fetched THEN
      Fetch;
      IF afterCR & (next = LF) THEN Fetch END;
      afterCR := next = CR;
      IF afterCR THEN next := LF END;
      fetched := TRUE
    END
    RETURN next
  END Peek;

  (* Passes the character that Peek gave. *)
  PROCEDURE Skip;
  BEGIN
    fetched := atEnd
  END Skip;

  PROCEDURE Takes(ch: CHAR): BOOLEAN;
    VAR found: BOOLEAN;
  BEGIN
    found := Peek() = ch;
    IF found THEN Skip END
    RETURN found
  END Takes;

  PROCEDURE SkipSpace;
  BEGIN
    WHILE (Peek() <= " ") & ~atEnd DO Skip END
  END SkipSpace;

  (* Takes a sign, if there is one, and tells whether it was a minus. *)
  PROCEDURE TakesMinus(): BOOLEAN;
    RETURN ~Takes("+") & Takes("-")
  END TakesMinus;

  PROCEDURE Digit(): INTEGER;
    RETURN Numerals.Digit(Peek())
  END Digit;

  PROCEDURE ReadFrom(text: Texts.Text; beg, end: INTEGER);
  BEGIN
    Texts.OpenReader(reader, text, beg);
    remaining := end - beg;
    fetched := FALSE;
    afterCR := FALSE
  END ReadFrom;

  (** Starts at the beginning of the arguments. Standard input goes on where it is. *)
  PROCEDURE Open*;
    VAR text: Texts.Text; beg, end, time: INTEGER;
  BEGIN
    Done := HostStreams.attached OR (Oberon.Par.text # NIL);
    IF Done & ~HostStreams.attached THEN
      ReadFrom(Oberon.Par.text, Oberon.Par.pos, Oberon.Par.text.len);
      SkipSpace;
      IF Peek() = "^" THEN
        Oberon.GetSelection(text, beg, end, time);
        Done := time >= 0;
        IF Done THEN ReadFrom(text, beg, end) END
      END
    END
  END Open;

  PROCEDURE Char*(VAR ch: CHAR);
  BEGIN
    IF Done THEN
      ch := Peek();
      Done := ~atEnd;
      Skip
    END
  END Char;

  (** Reads an integer with an optional sign: decimal, or hexadecimal with a final H. *)
  PROCEDURE Int*(VAR i: INTEGER);
    VAR number: Numerals.Integer; negative: BOOLEAN; digit: INTEGER;
  BEGIN
    IF Done THEN
      SkipSpace;
      negative := TakesMinus();
      digit := Digit();
      Done := digit < 10;
      Numerals.Clear(number);
      WHILE Done & (digit # Numerals.NoDigit) DO
        Numerals.Append(number, digit);
        Skip;
        digit := Digit()
      END;
      Done := Done & Numerals.ToInteger(number, Takes("H"), negative, i)
    END
  END Int;

  PROCEDURE LongInt*(VAR i: LONGINT);
  BEGIN
    Int(i)
  END LongInt;

  PROCEDURE TakeDigits(VAR number: Decimals.Decimal; beforePoint: BOOLEAN);
  BEGIN
    WHILE Digit() < 10 DO
      Decimals.Append(number, Digit(), beforePoint);
      Skip
    END
  END TakeDigits;

  (* The signed number behind an E. *)
  PROCEDURE Scale(): INTEGER;
    VAR scale: INTEGER; negative: BOOLEAN;
  BEGIN
    negative := TakesMinus();
    Done := Digit() < 10;
    scale := 0;
    WHILE Digit() < 10 DO
      Numerals.AppendToScale(scale, Digit());
      Skip
    END;
    IF negative THEN scale := -scale END
    RETURN scale
  END Scale;

  (** Reads a number such as 3, -0.5 or 1.5E-7, and rounds it correctly. *)
  PROCEDURE Real*(VAR x: REAL);
    VAR number: Decimals.Decimal; negative: BOOLEAN; magnitude: REAL;
  BEGIN
    IF Done THEN
      SkipSpace;
      negative := TakesMinus();
      Done := Digit() < 10
    END;
    IF Done THEN
      Decimals.Clear(number);
      TakeDigits(number, TRUE);
      IF Takes(".") THEN TakeDigits(number, FALSE) END;
      IF Takes("E") OR Takes("e") THEN INC(number.point, Scale()) END;
      Done := Done & Decimals.ToReal(number, magnitude);
      IF Done THEN
        IF negative THEN x := -magnitude ELSE x := magnitude END
      END
    END
  END Real;

  PROCEDURE LongReal*(VAR x: LONGREAL);
  BEGIN
    Real(x)
  END LongReal;

  (* Takes characters into s, up to the end, a line end, stop, or one below least. It fails if they
     do not fit. *)
  PROCEDURE TakeText(VAR s: ARRAY OF CHAR; least, stop: CHAR);
    VAR length: INTEGER;
  BEGIN
    length := 0;
    WHILE (Peek() >= least) & (next # stop) & (next # LF) & ~atEnd DO
      IF length < LEN(s) - 1 THEN
        s[length] := next;
        INC(length)
      ELSE
        Done := FALSE
      END;
      Skip
    END;
    s[length] := 0X
  END TakeText;

  (** Reads a word: all characters up to a blank, a line end or a ~. *)
  PROCEDURE Name*(VAR name: ARRAY OF CHAR);
  BEGIN
    IF Done THEN
      SkipSpace;
      TakeText(name, "!", "~");
      Done := Done & (name[0] # 0X)
    END
  END Name;

  (** Reads what stands between two quotes in one line. *)
  PROCEDURE String*(VAR s: ARRAY OF CHAR);
  BEGIN
    IF Done THEN
      SkipSpace;
      Done := Takes(Quote);
      IF Done THEN TakeText(s, 0X, Quote) END;
      Done := Done & Takes(Quote)
    END
  END String;

  (** Reads the rest of the line, and passes its end. *)
  PROCEDURE Line*(VAR s: ARRAY OF CHAR);
  BEGIN
    IF Done THEN
      Done := (Peek() # 0X) OR ~atEnd;
      TakeText(s, 0X, LF);
      Skip
    END
  END Line;

BEGIN
  Open
END In.
