(* LSL multiplies, ASR divides rounding down, and ROR turns. *)
MODULE Shifts;
  IMPORT Show;
  VAR i, n: INTEGER;
BEGIN
  i := -17;
  n := 2;
  Show.Int(LSL(i, n));  (* prints -68 *)
  Show.Int(ASR(i, n));  (* prints -5 *)
  Show.Int(ASR(i, 31));  (* prints -1 *)
  Show.Int(LSL(i, 0));  (* prints -17 *)
  i := 12345678H;
  Show.Bool(ROR(i, 8) = 78123456H);  (* prints TRUE *)
  Show.Int(LSL(1, n))  (* prints 4 *)
END Shifts.
