(* A hexadecimal number wraps to 32 bits. E and D are digits in it. *)
MODULE Hexadecimals;
  IMPORT Show;
BEGIN
  Show.Int(100H);  (* prints 256 *)
  Show.Int(0FFH);  (* prints 255 *)
  Show.Int(1E2H);  (* prints 482 *)
  Show.Int(1DH);  (* prints 29 *)
  Show.Int(80000000H);  (* prints -2147483648 *)
  Show.Int(0FFFFFFFFH);  (* prints -1 *)
  Show.Int(9B1EA38DH)  (* prints -1692490867 *)
END Hexadecimals.
