(* VAL gives the same bits another type. *)
MODULE Val;
  IMPORT SYSTEM, Show;
  VAR i: INTEGER;
BEGIN
  i := 5;
  Show.Set(SYSTEM.VAL(SET, i));  (* prints {0 2} *)
  Show.Real(SYSTEM.VAL(REAL, 40000000H));  (* prints 40000000R *)
  i := 141H;
  Show.Char(SYSTEM.VAL(CHAR, i));  (* prints 'A' *)
  Show.Int(ORD(SYSTEM.VAL(CHAR, i + 1)))  (* prints 66 *)
END Val.
