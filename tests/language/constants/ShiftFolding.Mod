(* Shifts are allowed in constants, and take their count modulo 32. *)
MODULE ShiftFolding;
  IMPORT Show;
  CONST
    Left = LSL(3, 4);
    Right = ASR(-17, 2);
    Turned = ROR(1, 1);
    Far = LSL(1, 33);
BEGIN
  Show.Int(Left);  (* prints 48 *)
  Show.Int(Right);  (* prints -5 *)
  Show.Int(Turned);  (* prints -2147483648 *)
  Show.Int(Far)  (* prints 2 *)
END ShiftFolding.
