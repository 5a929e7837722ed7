(* A constant index is not negative. *)
MODULE ConstantIndexNegative;
  VAR a: ARRAY 4 OF INTEGER;
BEGIN
  a[-1] := 0  (* error index *)
END ConstantIndexNegative.
