(** Numbers as characters, for the scanners and writers of Texts, In and Out. *)
MODULE Numerals;
  IMPORT Decimals;

  CONST
    NoDigit* = 16;
    MaxPlaces* = 150;  (** Further behind its point, every REAL has only zeros. *)
    MinInteger = 80000000H;
    MinTenth = -214748364;  (* without its last digit, an 8 *)

  TYPE
    (** A written number. *)
    Numeral* = RECORD
      length*: INTEGER;
      characters*: ARRAY MaxPlaces + 42 OF CHAR
    END;

    (** The digits of an integer that is being read, before it is known whether they are decimal. *)
    Integer* = RECORD
      hasLetter*: BOOLEAN;
      fitsDecimal, fitsHex: BOOLEAN;
      hex: INTEGER;
      below: INTEGER  (* the decimal value negated, so that MinInteger has room *)
    END;

  (* Reading *)

  (** The value of a hexadecimal digit, or NoDigit. *)
  PROCEDURE Digit*(ch: CHAR): INTEGER;
    VAR digit: INTEGER;
  BEGIN
    IF (ch >= "0") & (ch <= "9") THEN digit := ORD(ch) - ORD("0")
    ELSIF (ch >= "A") & (ch <= "F") THEN digit := ORD(ch) - ORD("A") + 10
    ELSE digit := NoDigit
    END
    RETURN digit
  END Digit;

  PROCEDURE Clear*(VAR number: Integer);
  BEGIN
    number.hasLetter := FALSE;
    number.fitsDecimal := TRUE;
    number.fitsHex := TRUE;
    number.hex := 0;
    number.below := 0
  END Clear;

  PROCEDURE Append*(VAR number: Integer; digit: INTEGER);
  BEGIN
    IF digit > 9 THEN number.hasLetter := TRUE END;
    IF ASR(number.hex, 28) # 0 THEN number.fitsHex := FALSE END;
    IF number.below < MinTenth + ORD(digit > 8) THEN number.fitsDecimal := FALSE END;
    number.hex := 16 * number.hex + digit;
    number.below := 10 * number.below - digit
  END Append;

  (** Whether the digits make an INTEGER. If so, that is put into value. *)
  PROCEDURE ToInteger*(number: Integer; isHex, negative: BOOLEAN; VAR value: INTEGER): BOOLEAN;
    VAR valid: BOOLEAN; below: INTEGER;
  BEGIN
    IF isHex THEN
      valid := number.fitsHex;
      below := -number.hex
    ELSE
      valid := number.fitsDecimal & ~number.hasLetter & (negative OR (number.below # MinInteger));
      below := number.below
    END;
    IF valid & negative THEN value := below ELSIF valid THEN value := -below END
    RETURN valid
  END ToInteger;

  (** Adds a digit to the scale factor of a real. It stops growing beyond what the zeros of any text make up for. *)
  PROCEDURE AppendToScale*(VAR scale: INTEGER; digit: INTEGER);
    CONST Huge = 10000000;
  BEGIN
    IF scale < Huge THEN scale := 10 * scale + digit END
  END AppendToScale;

  (* Writing *)

  PROCEDURE Put(VAR numeral: Numeral; ch: CHAR);
  BEGIN
    numeral.characters[numeral.length] := ch;
    INC(numeral.length)
  END Put;

  PROCEDURE PutDigit(VAR numeral: Numeral; digit: INTEGER);
  BEGIN
    IF digit > 9 THEN INC(digit, ORD("A") - 10 - ORD("0")) END;
    Put(numeral, CHR(ORD("0") + digit))
  END PutDigit;

  (* A separator and two digits. *)
  PROCEDURE PutField(VAR numeral: Numeral; separator: CHAR; value: INTEGER);
  BEGIN
    Put(numeral, separator);
    PutDigit(numeral, value DIV 10);
    PutDigit(numeral, value MOD 10)
  END PutField;

  PROCEDURE FromInteger*(x: INTEGER; VAR numeral: Numeral);
    VAR digits: ARRAY 10 OF BYTE; count, tenth: INTEGER;
  BEGIN
    numeral.length := 0;
    (* The digits come from the negative of the magnitude, which every INTEGER has. *)
    IF x < 0 THEN Put(numeral, "-") ELSE x := -x END;
    count := 0;
    REPEAT
      tenth := (x + 9) DIV 10;
      digits[count] := 10 * tenth - x;
      INC(count);
      x := tenth
    UNTIL x = 0;
    REPEAT
      DEC(count);
      PutDigit(numeral, digits[count])
    UNTIL count = 0
  END FromInteger;

  (** Eight hexadecimal digits. *)
  PROCEDURE FromWord*(x: INTEGER; VAR numeral: Numeral);
    VAR shift: INTEGER;
  BEGIN
    numeral.length := 0;
    FOR shift := 28 TO 0 BY -4 DO PutDigit(numeral, ASR(x, shift) MOD 16) END
  END FromWord;

  (* The sign of x, and the digits of number from first on, before and behind a point. *)
  PROCEDURE FromDecimal(x: REAL; number: Decimals.Decimal; first, before, behind: INTEGER; VAR numeral: Numeral);
    VAR i: INTEGER;
  BEGIN
    numeral.length := 0;
    IF (ORD(x) < 0) & (number.count > 0) THEN Put(numeral, "-") END;
    FOR i := 0 TO before + behind - 1 DO
      PutDigit(numeral, Decimals.Digit(number, first + i));
      IF i = before - 1 THEN Put(numeral, ".") END
    END
  END FromDecimal;

  (* Whether x is what the machine makes of an overflow or a division by 0. The numeral is "NaN" then. *)
  PROCEDURE MarksOverflow(x: REAL; VAR numeral: Numeral): BOOLEAN;
  BEGIN
    numeral.characters := "NaN";
    numeral.length := 3
    RETURN Decimals.IsOverflow(x)
  END MarksOverflow;

  (** As in "-1.234560E+02", with the digits that Texts.WriteReal has for so many columns. *)
  PROCEDURE FromReal*(x: REAL; columns: INTEGER; VAR numeral: Numeral);
    CONST Trimmings = 7; UsualDigits = 7;
    VAR number: Decimals.Decimal; digits, needed, scale: INTEGER;
  BEGIN
    IF ~MarksOverflow(x, numeral) THEN
      digits := columns - Trimmings;
      IF columns < Trimmings + 2 THEN
        digits := Decimals.DigitsNeeded(x, 2)
      ELSIF digits > UsualDigits THEN
        needed := Decimals.DigitsNeeded(x, UsualDigits);
        IF needed < digits THEN digits := needed END
      END;
      Decimals.FromReal(x, number);
      Decimals.Round(number, digits);
      FromDecimal(x, number, 0, 1, digits - 1, numeral);
      IF number.count = 0 THEN scale := 0 ELSE scale := number.point - 1 END;
      Put(numeral, "E");
      IF scale < 0 THEN PutField(numeral, "-", -scale) ELSE PutField(numeral, "+", scale) END
    END
  END FromReal;

  (** With 0 to MaxPlaces digits behind the point. *)
  PROCEDURE FromRealFixed*(x: REAL; places: INTEGER; VAR numeral: Numeral);
    VAR number: Decimals.Decimal; before: INTEGER;
  BEGIN
    IF ~MarksOverflow(x, numeral) THEN
      Decimals.FromReal(x, number);
      Decimals.Round(number, number.point + places);
      IF number.point > 1 THEN before := number.point ELSE before := 1 END;
      FromDecimal(x, number, number.point - before, before, places, numeral)
    END
  END FromRealFixed;

  (** A date and time of Kernel.Clock as " dd.mm.yy hh:mm:ss". *)
  PROCEDURE FromClock*(clock: INTEGER; VAR numeral: Numeral);
  BEGIN
    numeral.length := 0;
    PutField(numeral, " ", ASR(clock, 17) MOD 32);
    PutField(numeral, ".", ASR(clock, 22) MOD 16);
    PutField(numeral, ".", ASR(clock, 26) MOD 64);
    PutField(numeral, " ", ASR(clock, 12) MOD 32);
    PutField(numeral, ":", ASR(clock, 6) MOD 64);
    PutField(numeral, ":", clock MOD 64)
  END FromClock;

END Numerals.
