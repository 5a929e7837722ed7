(* LONGINT and LONGREAL are the very types INTEGER and REAL. *)
MODULE LongTypes;
  IMPORT Show;
  VAR
    long: LONGINT;
    wide: LONGREAL;

  PROCEDURE Set(VAR n: INTEGER; VAR x: REAL);
  BEGIN
    n := 5;
    x := 2.0
  END Set;

BEGIN
  Set(long, wide);
  Show.Int(long);  (* prints 5 *)
  Show.Real(wide)  (* prints 40000000R *)
END LongTypes.
