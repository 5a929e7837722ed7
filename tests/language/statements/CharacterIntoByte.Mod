(* CHAR and BYTE are different types. *)
MODULE CharacterIntoByte;
  VAR
    ch: CHAR;
    byte: BYTE;
BEGIN
  byte := ch  (* error CHAR *)
END CharacterIntoByte.
