(* Values computed before a condition survive whether or not its call happens. *)
MODULE CallInSkippedOperand;
  IMPORT Show;
  VAR i: INTEGER;

  PROCEDURE Yes(): BOOLEAN;
    RETURN TRUE
  END Yes;

BEGIN
  FOR i := 1 TO 2 DO
    Show.Int(i * 100 + ORD((i = 2) & Yes()) + i * 10)  (* prints 110, 221 *)
  END
END CallInSkippedOperand.
