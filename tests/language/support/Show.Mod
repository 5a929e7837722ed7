(** Prints one value on a line, in the form that the tests state their expectations in. *)
MODULE Show;
  IMPORT Out;
  CONST Quote = 22X;

  (** -12 *)
  PROCEDURE Int*(value: INTEGER);
  BEGIN
    Out.Int(value, 0);
    Out.Ln
  END Int;

  (** TRUE *)
  PROCEDURE Bool*(value: BOOLEAN);
  BEGIN
    IF value THEN Out.String("TRUE") ELSE Out.String("FALSE") END;
    Out.Ln
  END Bool;

  (** 'a' *)
  PROCEDURE Char*(value: CHAR);
  BEGIN
    Out.Char("'");
    Out.Char(value);
    Out.Char("'");
    Out.Ln
  END Char;

  (** "abc" *)
  PROCEDURE String*(value: ARRAY OF CHAR);
  BEGIN
    Out.Char(Quote);
    Out.String(value);
    Out.Char(Quote);
    Out.Ln
  END String;

  (** {0 1 31} *)
  PROCEDURE Set*(value: SET);
    VAR element: INTEGER; first: BOOLEAN;
  BEGIN
    Out.Char("{");
    first := TRUE;
    FOR element := 0 TO 31 DO
      IF element IN value THEN
        IF ~first THEN Out.Char(" ") END;
        Out.Int(element, 0);
        first := FALSE
      END
    END;
    Out.Char("}");
    Out.Ln
  END Set;

  (** 3F800000R: the bits, so that nothing is rounded. *)
  PROCEDURE Real*(value: REAL);
    VAR shift, digit: INTEGER;
  BEGIN
    FOR shift := 28 TO 0 BY -4 DO
      digit := ASR(ORD(value), shift) MOD 16;
      IF digit < 10 THEN Out.Int(digit, 0) ELSE Out.Char(CHR(ORD("A") + digit - 10)) END
    END;
    Out.Char("R");
    Out.Ln
  END Real;

END Show.
