(* BYTE operands compute in 32 bits. *)
MODULE ByteArithmetic;
  IMPORT Show;
  VAR byte: BYTE;
BEGIN
  byte := 200;
  Show.Int(byte + byte);  (* prints 400 *)
  Show.Int(byte * byte);  (* prints 40000 *)
  Show.Int(-byte);  (* prints -200 *)
  Show.Bool(byte > -1);  (* prints TRUE *)
  Show.Bool(byte = 456)  (* prints FALSE *)
END ByteArithmetic.
