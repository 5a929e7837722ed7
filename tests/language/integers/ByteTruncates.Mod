(* A BYTE keeps the low eight bits of what is stored in it. *)
MODULE ByteTruncates;
  IMPORT Show;
  VAR
    i: INTEGER;
    byte: BYTE;
BEGIN
  i := 300;
  byte := i;
  Show.Int(byte);  (* prints 44 *)
  i := -1;
  byte := i;
  Show.Int(byte);  (* prints 255 *)
  INC(byte);
  Show.Int(byte);  (* prints 0 *)
  DEC(byte, 2);
  Show.Int(byte)  (* prints 254 *)
END ByteTruncates.
