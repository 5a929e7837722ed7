(* A pointer may lie over a global, or anywhere in another record, also if the cast comes later in the text. *)
MODULE CastPointer;
  IMPORT SYSTEM, Show;
  TYPE
    Pair = POINTER TO RECORD first, second: INTEGER END;
    Real = POINTER TO RECORD value: REAL END;
  VAR
    buffer: ARRAY 4 OF INTEGER;
    pair: Pair;

  PROCEDURE OverGlobal(header: Pair);
  BEGIN
    buffer[0] := 0;
    header.first := 42;
    Show.Int(buffer[0])  (* prints 42 *)
  END OverGlobal;

  PROCEDURE OverOtherType(p: Pair; q: Real);
  BEGIN
    p.first := 1;
    q.value := 2.0;
    Show.Int(p.first)  (* prints 1073741824 *)
  END OverOtherType;

  PROCEDURE OverOtherField(p, q: Pair);
  BEGIN
    p.second := 1;
    q.first := 2;
    Show.Int(p.second)  (* prints 2 *)
  END OverOtherField;

  PROCEDURE Backwards(p: Pair; distance: INTEGER);
    VAR q: Pair;
  BEGIN
    q := SYSTEM.VAL(Pair, ORD(p) + distance);
    p.first := 1;
    q.second := 3;
    Show.Int(p.first)  (* prints 3 *)
  END Backwards;

  PROCEDURE BackwardsInGlobal(distance: INTEGER);
    VAR q: Pair;
  BEGIN
    q := SYSTEM.VAL(Pair, SYSTEM.ADR(buffer[2]) + distance);
    buffer[0] := 1;
    q.first := 4;
    Show.Int(buffer[0])  (* prints 4 *)
  END BackwardsInGlobal;

BEGIN
  NEW(pair);
  OverGlobal(SYSTEM.VAL(Pair, SYSTEM.ADR(buffer)));
  OverOtherType(pair, SYSTEM.VAL(Real, pair));
  OverOtherField(pair, SYSTEM.VAL(Pair, ORD(pair) + 4));
  Backwards(pair, -4);
  BackwardsInGlobal(-8)
END CastPointer.
