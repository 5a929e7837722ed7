(* A constant divisor must be positive. *)
MODULE ConstantZeroDivisor;
  VAR i: INTEGER;
BEGIN
  i := i DIV 0  (* error divisor *)
END ConstantZeroDivisor.
