(** Exact conversion between REAL and decimal digits.

    Every REAL is a finite decimal fraction, and halving a decimal is multiplying it by 5 and moving
    its point. So both directions need only one operation: a row of digits times a small integer. *)
MODULE Decimals;
  IMPORT SYSTEM;

  CONST
    (* Halfway between two REALs there are at most 113 digits; scaling adds at most 91. *)
    KeptDigits = 120;
    Capacity = 224;
    FractionBits = 23;
    HiddenBit = 800000H;
    Bias = 127;
    RoundTripDigits = 9;

  TYPE
    (** The number 0.d0 d1 d2 ... times 10 to the power of point. The first digit is not 0. *)
    Decimal* = RECORD
      count*: INTEGER;  (** Of the digits; 0 for the number zero. *)
      point*: INTEGER;
      digits: ARRAY Capacity OF BYTE
    END;

  (** Makes d zero. *)
  PROCEDURE Clear*(VAR d: Decimal);
  BEGIN
    d.count := 0;
    d.point := 0
  END Clear;

  (** Adds the next digit of a written number, which stands before its point or behind it. *)
  PROCEDURE Append*(VAR d: Decimal; digit: INTEGER; beforePoint: BOOLEAN);
  BEGIN
    IF (d.count = 0) & (digit = 0) THEN
      IF ~beforePoint THEN DEC(d.point) END
    ELSE
      IF d.count < KeptDigits THEN
        d.digits[d.count] := digit;
        INC(d.count)
      ELSIF digit # 0 THEN  (* so far out, all that matters is whether something follows *)
        d.digits[KeptDigits - 1] := 1
      END;
      IF beforePoint THEN INC(d.point) END
    END
  END Append;

  (** Digit i of d, counted from its first. All around its digits are zeros. *)
  PROCEDURE Digit*(d: Decimal; i: INTEGER): INTEGER;
    VAR digit: INTEGER;
  BEGIN
    IF (i >= 0) & (i < d.count) THEN digit := d.digits[i] ELSE digit := 0 END
    RETURN digit
  END Digit;

  PROCEDURE DropTrailingZeros(VAR d: Decimal);
  BEGIN
    WHILE (d.count > 0) & (d.digits[d.count - 1] = 0) DO DEC(d.count) END
  END DropTrailingZeros;

  (* Replaces d, taken as a whole number, by d * factor + carry. Both are below 2^27. *)
  PROCEDURE MultiplyAdd(VAR d: Decimal; factor, carry: INTEGER);
    VAR i, sum, extra: INTEGER; front: ARRAY 10 OF BYTE;
  BEGIN
    FOR i := d.count - 1 TO 0 BY -1 DO
      sum := d.digits[i] * factor + carry;
      carry := sum DIV 10;
      d.digits[i] := sum - 8 * carry - 2 * carry
    END;
    extra := 0;
    WHILE carry > 0 DO
      front[extra] := carry MOD 10;
      carry := carry DIV 10;
      INC(extra)
    END;
    FOR i := d.count - 1 TO 0 BY -1 DO d.digits[i + extra] := d.digits[i] END;
    FOR i := 0 TO extra - 1 DO d.digits[i] := front[extra - 1 - i] END;
    INC(d.count, extra);
    INC(d.point, extra)
  END MultiplyAdd;

  (* Multiplies d by 2 to the power of n. *)
  PROCEDURE Scale(VAR d: Decimal; n: INTEGER);
    CONST MaxFactor = 1000000H;
    VAR factor: INTEGER;
  BEGIN
    WHILE n # 0 DO
      factor := 1;
      WHILE (n > 0) & (factor < MaxFactor) DO
        factor := 2 * factor;
        DEC(n)
      ELSIF (n < 0) & (factor < MaxFactor) DO
        INC(factor, 4 * factor);
        DEC(d.point);
        INC(n)
      END;
      MultiplyAdd(d, factor, 0)
    END;
    DropTrailingZeros(d)
  END Scale;

  (** Whether x has the highest exponent, which stands for no number. *)
  PROCEDURE IsOverflow*(x: REAL): BOOLEAN;
    RETURN ASR(ORD(x), FractionBits) MOD 100H = 0FFH
  END IsOverflow;

  (** Makes d exactly ABS(x). *)
  PROCEDURE FromReal*(x: REAL; VAR d: Decimal);
    VAR exponent: INTEGER;
  BEGIN
    Clear(d);
    exponent := ASR(ORD(x), FractionBits) MOD 100H;
    IF exponent # 0 THEN
      MultiplyAdd(d, 1, HiddenBit + ORD(x) MOD HiddenBit);
      Scale(d, exponent - Bias - FractionBits)
    END
  END FromReal;

  (** Makes x the REAL nearest to d, the even one in a tie, and 0 if d is below all of them.
      The result is FALSE if d is above all of them. *)
  PROCEDURE ToReal*(d: Decimal; VAR x: REAL): BOOLEAN;
    CONST MinPoint = -37; MaxPoint = 39;
    VAR scaled: Decimal; shift, bits, i, exponent: INTEGER; inexact, fits: BOOLEAN;
  BEGIN
    x := 0.0;
    fits := (d.count = 0) OR (d.point <= MaxPoint);
    IF fits & (d.count > 0) & (d.point >= MinPoint) THEN
      (* This leaves 25 to 30 bits before the point, as 1701 / 512 is close to log2(10). *)
      shift := 28 - (d.point * 1701) DIV 512;
      scaled := d;
      Scale(scaled, shift);
      bits := 0;
      FOR i := 0 TO scaled.point - 1 DO bits := 10 * bits + Digit(scaled, i) END;
      inexact := scaled.count > scaled.point;
      WHILE bits >= 4 * HiddenBit DO
        inexact := inexact OR ODD(bits);
        bits := bits DIV 2;
        DEC(shift)
      END;
      IF ODD(bits) & (inexact OR ODD(bits DIV 2)) THEN INC(bits) END;
      exponent := Bias + FractionBits + 1 - shift;
      bits := bits DIV 2 - HiddenBit;
      INC(exponent, bits DIV HiddenBit);
      fits := exponent < 0FFH;
      IF fits & (exponent > 0) THEN
        x := SYSTEM.VAL(REAL, LSL(exponent, FractionBits) + bits MOD HiddenBit)
      END
    END
    RETURN fits
  END ToReal;

  (** Rounds d to its first count digits, to an even one in a tie. Count may be 0 or less. *)
  PROCEDURE Round*(VAR d: Decimal; count: INTEGER);
    VAR next: INTEGER; up: BOOLEAN;
  BEGIN
    DropTrailingZeros(d);
    IF count < 0 THEN
      Clear(d)
    ELSIF count < d.count THEN
      next := d.digits[count];
      up := (next > 5) OR (next = 5) & ((d.count > count + 1) OR ODD(Digit(d, count - 1)));
      d.count := count;
      IF up THEN MultiplyAdd(d, 1, 1) END
    END
  END Round;

  (** The fewest digits, from least on, to which x can be rounded and still be read back. *)
  PROCEDURE DigitsNeeded*(x: REAL; least: INTEGER): INTEGER;
    VAR exact, rounded: Decimal; back: REAL;
  BEGIN
    FromReal(x, exact);
    DEC(least);
    REPEAT
      INC(least);
      rounded := exact;
      Round(rounded, least)
    UNTIL (least >= RoundTripDigits) OR (exact.count = 0)
      OR ToReal(rounded, back) & (ORD(back) = ORD(ABS(x)))
    RETURN least
  END DigitsNeeded;

END Decimals.
