(* A constant index is checked by the compiler. *)
MODULE ConstantIndexTooLarge;
  VAR a: ARRAY 4 OF INTEGER;
BEGIN
  a[4] := 0  (* error index *)
END ConstantIndexTooLarge.
