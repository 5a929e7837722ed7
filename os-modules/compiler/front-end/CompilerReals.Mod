(** Turns a REAL literal into the nearest REAL, and from a tie into the even one.
    The literal is held exactly, as decimal digits, and is halved or doubled until its bits can be read off. *)
MODULE CompilerReals;
  IMPORT IR := CompilerIR;

  CONST
    TooLarge* = 7F800000H;
    Units = 39;    (* the place of the units; no REAL has more digits in front of its point *)
    Places = 200;  (* enough for every number that lies half way between two REALs *)
    MinExponent = -126;
    MaxExponent = 127;

  VAR
    digits: ARRAY Places OF BYTE;
    count: INTEGER;        (* the significant digits so far *)
    point: INTEGER;        (* how many of them stand before the point *)
    first, last: INTEGER;  (* all digits outside are 0 *)
    inexact: BOOLEAN;      (* a digit other than 0 was dropped *)

  (** Starts on a literal. *)
  PROCEDURE Open*;
  BEGIN
    count := 0;
    point := 0;
    inexact := FALSE
  END Open;

  (** Takes the literal's next digit. *)
  PROCEDURE AddDigit*(digit: INTEGER; inFraction: BOOLEAN);
  BEGIN
    IF (count > 0) OR (digit # 0) THEN
      IF count < Places THEN
        digits[count] := digit;
        INC(count)
      ELSIF digit # 0 THEN
        inexact := TRUE
      END;
      IF ~inFraction THEN INC(point) END
    ELSIF inFraction THEN
      DEC(point)
    END
  END AddDigit;

  (* Moves the digits so that they start at first. *)
  PROCEDURE Align;
    VAR i: INTEGER;
  BEGIN
    last := first + count - 1;
    WHILE last >= Places DO
      IF digits[last - first] # 0 THEN inexact := TRUE END;
      DEC(last)
    END;
    FOR i := last TO first BY -1 DO digits[i] := digits[i - first] END;
    FOR i := 0 TO first - 1 DO digits[i] := 0 END;
    WHILE last < Units DO
      INC(last);
      digits[last] := 0
    END
  END Align;

  PROCEDURE Halve;
    VAR i, carry: INTEGER;
  BEGIN
    carry := 0;
    FOR i := first TO last DO
      INC(carry, digits[i]);
      digits[i] := carry DIV 2;
      carry := carry MOD 2 * 10
    END;
    IF digits[first] = 0 THEN INC(first) END;
    IF (carry # 0) & (last = Places - 1) THEN
      inexact := TRUE
    ELSIF carry # 0 THEN
      INC(last);
      digits[last] := 5
    END
  END Halve;

  (* Doubles the fraction, and gives the bit that moves out of it. *)
  PROCEDURE Double(): INTEGER;
    VAR i, carry: INTEGER;
  BEGIN
    carry := 0;
    FOR i := last TO Units + 1 BY -1 DO
      INC(carry, digits[i] * 2);
      IF carry >= 10 THEN
        digits[i] := carry - 10;
        carry := 1
      ELSE
        digits[i] := carry;
        carry := 0
      END
    END;
    WHILE (last > Units) & (digits[last] = 0) DO DEC(last) END
    RETURN carry
  END Double;

  PROCEDURE Round(): INTEGER;
    VAR exponent, bits, i: INTEGER;
  BEGIN
    exponent := 0;
    WHILE (first < Units) OR (digits[Units] > 1) DO
      Halve;
      INC(exponent)
    END;
    bits := digits[Units];
    WHILE (bits = 0) & (exponent > MinExponent) DO
      bits := Double();
      DEC(exponent)
    END;
    FOR i := 1 TO IR.FractionBits DO bits := bits * 2 + Double() END;
    IF (Double() = 1) & (inexact OR (last > Units) OR ODD(bits)) THEN INC(bits) END;
    IF exponent > MaxExponent THEN
      bits := TooLarge
    ELSIF bits < LSL(1, IR.FractionBits) THEN
      bits := 0
    ELSE
      INC(bits, LSL(exponent - MinExponent, IR.FractionBits))
    END
    RETURN bits
  END Round;

  (** The bits of the digits times 10 to the power of scale, or TooLarge. What is too small becomes 0. *)
  PROCEDURE Bits*(scale: INTEGER): INTEGER;
    VAR bits: INTEGER;
  BEGIN
    first := Units + 1 - point - scale;
    IF (count = 0) OR (first > 2 * Units) THEN
      bits := 0
    ELSIF first < 0 THEN
      bits := TooLarge
    ELSE
      Align;
      bits := Round()
    END
    RETURN bits
  END Bits;

END CompilerReals.
