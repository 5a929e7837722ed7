(* A constant divisor must be positive for MOD too. *)
MODULE ConstantNegativeDivisor;
  VAR i: INTEGER;
BEGIN
  i := i MOD (-2)  (* error divisor *)
END ConstantNegativeDivisor.
