(* A count is taken modulo 32. *)
MODULE ShiftCounts;
  IMPORT Show;
  VAR i, n: INTEGER;
BEGIN
  i := 1;
  n := 33;
  Show.Int(LSL(i, n));  (* prints 2 *)
  Show.Int(LSL(i, 32));  (* prints 1 *)
  Show.Int(ROR(i, -24));  (* prints 16777216 *)
  n := -1;
  Show.Int(LSL(i, n))  (* prints -2147483648 *)
END ShiftCounts.
