(* The suffix X gives a character by its code. *)
MODULE CharacterCodes;
  IMPORT Show;
BEGIN
  Show.Char(41X);  (* prints 'A' *)
  Show.Int(ORD(0X));  (* prints 0 *)
  Show.Int(ORD(22X));  (* prints 34 *)
  Show.Int(ORD(0FFX))  (* prints 255 *)
END CharacterCodes.
