(* ADC and SBC take the carry of the addition or subtraction before. *)
MODULE Carry;
  IMPORT Show;
  VAR i, j, k, n: INTEGER;
BEGIN
  i := -1;
  j := 5;
  k := i + 1;
  n := ADC(j, j);
  Show.Int(n);  (* prints 11 *)
  i := 0;
  k := i - 1;
  n := SBC(j, j);
  Show.Int(n)  (* prints -1 *)
END Carry.
