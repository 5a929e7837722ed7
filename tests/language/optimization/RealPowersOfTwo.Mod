(* A REAL product or quotient with a constant power of two has the same bits as one with a variable,
   for both signs and every exponent. *)
MODULE RealPowersOfTwo;
  IMPORT SYSTEM, Show;
  VAR two, half, huge: REAL; compare: PROCEDURE;

  PROCEDURE Same(x, y: REAL): INTEGER;
    RETURN ORD(ORD(x) = ORD(y))
  END Same;

  PROCEDURE Compare;
    VAR top, equal: INTEGER; x: REAL;
  BEGIN
    equal := 0;
    FOR top := 0 TO 511 DO
      x := SYSTEM.VAL(REAL, LSL(top, 23) + top MOD 3 * 3FFFFFH);
      INC(equal, Same(2.0 * x, two * x) + Same(x * 0.5, x * half) + Same(x / 2.0, x / two));
      INC(equal, Same(x * 5E800000R, x * huge) + Same(x / 5E800000R, x / huge) + Same(2.0 / x, two / x))
    END;
    Show.Int(equal)  (* prints 3072 *)
  END Compare;

BEGIN
  two := 2.0;
  half := 0.5;
  huge := 5E800000R;
  compare := Compare;
  compare
END RealPowersOfTwo.
