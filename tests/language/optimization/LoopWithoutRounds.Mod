(* A loop that makes no round takes none of its traps. *)
MODULE LoopWithoutRounds;
  IMPORT Show;
  TYPE Cell = POINTER TO RECORD value: INTEGER END;
  VAR sum: PROCEDURE (cell: Cell; count, divisor: INTEGER): INTEGER;

  PROCEDURE Sum(cell: Cell; count, divisor: INTEGER): INTEGER;
    VAR total: INTEGER;
  BEGIN
    total := 5;
    WHILE count > 0 DO
      INC(total, cell.value DIV divisor);
      DEC(count)
    END
    RETURN total
  END Sum;

BEGIN
  sum := Sum;
  Show.Int(sum(NIL, 0, 0))  (* prints 5 *)
END LoopWithoutRounds.
