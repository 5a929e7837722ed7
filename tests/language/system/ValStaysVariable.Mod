(* VAL of a variable is a variable, also of an array as a record. *)
MODULE ValStaysVariable;
  IMPORT SYSTEM, Show;
  TYPE Pair = RECORD first, second: INTEGER END;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Fill(VAR pair: Pair);
  BEGIN
    pair.second := 7
  END Fill;

  PROCEDURE Mark(VAR s: SET);
  BEGIN
    INCL(s, 3)
  END Mark;

BEGIN
  Fill(SYSTEM.VAL(Pair, a));
  Show.Int(a[1]);  (* prints 7 *)
  i := 1;
  Mark(SYSTEM.VAL(SET, i));
  Show.Int(i)  (* prints 9 *)
END ValStaysVariable.
