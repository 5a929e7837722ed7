(* A check of constants that holds takes no trap, also in a procedure that is translated as written. *)
MODULE ConstantChecks;
  IMPORT SYSTEM, Show;
  TYPE Cell = POINTER TO RECORD value: INTEGER END;
  VAR cell: Cell;
BEGIN
  Show.Int(SYSTEM.REG(12));  (* prints 32 *)
  ASSERT(TRUE);
  ASSERT(TRUE & (cell = NIL));
  NEW(cell);
  cell(Cell).value := 3;
  CASE 2 OF 2: Show.Int(cell.value) END  (* prints 3 *)
END ConstantChecks.
