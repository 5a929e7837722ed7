(* A constant second operand does not remove the call in the first. *)
MODULE ConstantOperand;
  IMPORT Show;
  VAR ok: BOOLEAN;

  PROCEDURE Tell(n: INTEGER): BOOLEAN;
  BEGIN
    Show.Int(n)
    RETURN TRUE
  END Tell;

BEGIN
  ok := Tell(1) & FALSE;  (* prints 1 *)
  Show.Bool(ok);  (* prints FALSE *)
  ok := Tell(2) OR TRUE;  (* prints 2 *)
  ok := FALSE & Tell(3);
  ok := TRUE OR Tell(4);
  Show.Bool(ok)  (* prints TRUE *)
END ConstantOperand.
