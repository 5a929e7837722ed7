(* A VAR parameter may lie over a variable of another type. *)
MODULE CastParameter;
  IMPORT SYSTEM, Show;
  TYPE
    Cell = POINTER TO RECORD real: REAL END;
    Letters = ARRAY 4 OF CHAR;
  VAR
    bytes: ARRAY 4 OF BYTE;
    position, word: INTEGER;
    real: REAL;
    cell: Cell;

  PROCEDURE ReadInt(VAR n: INTEGER);
  BEGIN
    n := bytes[position] + LSL(bytes[position + 1], 8) + LSL(bytes[position + 2], 16) + LSL(bytes[position + 3], 24);
    position := (position + 4) MOD LEN(bytes)
  END ReadInt;

  PROCEDURE OverLocal;
    VAR local: REAL;
  BEGIN
    local := 0.0;
    ReadInt(SYSTEM.VAL(INTEGER, local));
    Show.Real(local)  (* prints 3F800000R *)
  END OverLocal;

  PROCEDURE OverParameter(VAR n: INTEGER; VAR x: REAL);
  BEGIN
    n := 1;
    x := 2.0;
    Show.Int(n)  (* prints 1073741824 *)
  END OverParameter;

  PROCEDURE OverField(VAR n: INTEGER);
  BEGIN
    cell.real := 1.0;
    n := 5;
    Show.Real(cell.real)  (* prints 00000005R *)
  END OverField;

  PROCEDURE OverScalar(VAR letters: Letters);
  BEGIN
    word := 0;
    letters[1] := "A";
    Show.Int(word)  (* prints 16640 *)
  END OverScalar;

  PROCEDURE InLoop(VAR set: SET; VAR n: INTEGER);
    VAR i: INTEGER;
  BEGIN
    n := 0;
    FOR i := 8 TO 11 DO
      INC(n);
      INCL(set, i)
    END;
    Show.Int(n)  (* prints 3844 *)
  END InLoop;

BEGIN
  bytes[2] := 80H;
  bytes[3] := 3FH;
  NEW(cell);
  OverLocal;
  OverParameter(SYSTEM.VAL(INTEGER, real), real);
  OverField(SYSTEM.VAL(INTEGER, cell.real));
  OverScalar(SYSTEM.VAL(Letters, word));
  InLoop(SYSTEM.VAL(SET, word), word)
END CastParameter.
