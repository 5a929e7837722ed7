(* Each local starts as 0, FALSE or NIL, whether it lies in a register or in a frame that was used before. *)
MODULE Scalars;
  IMPORT Show, Stack;
  TYPE Cell = POINTER TO RECORD END;

  PROCEDURE InRegisters;
    VAR total, i: INTEGER; real: REAL; set: SET; flag: BOOLEAN; cell: Cell; call: PROCEDURE;
  BEGIN
    FOR i := 1 TO 3 DO total := total + i END;
    Show.Int(total);  (* prints 6 *)
    Show.Real(real);  (* prints 00000000R *)
    Show.Set(set);  (* prints {} *)
    Show.Bool(~flag & (cell = NIL) & (call = NIL))  (* prints TRUE *)
  END InRegisters;

  PROCEDURE InFrame;
    VAR n: INTEGER; byte: BYTE;
  BEGIN
    Show.Int(Stack.Take(n));  (* prints 0 *)
    Show.Int(Stack.TakeByte(byte))  (* prints 0 *)
  END InFrame;

BEGIN
  Stack.After(InRegisters);
  Stack.After(InFrame)
END Scalars.
