(* Constants on both sides of what an instruction can hold. *)
MODULE WideOperands;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 1;
  Show.Int(i + 65535);  (* prints 65536 *)
  Show.Int(i + 65536);  (* prints 65537 *)
  Show.Int(i - 65536);  (* prints -65535 *)
  Show.Int(i + (-65536));  (* prints -65535 *)
  Show.Int(i + (-65537));  (* prints -65536 *)
  Show.Int(100000 - i);  (* prints 99999 *)
  Show.Bool(i < 12345678H)  (* prints TRUE *)
END WideOperands.
