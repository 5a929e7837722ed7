(* The predefined functions are allowed in constants. *)
MODULE FunctionFolding;
  IMPORT Show;
  CONST
    Next = CHR(ORD("a") + 1);
    Odd = ODD(-3);
    Down = FLOOR(-1.5);
    Big = FLT(20000000);
    Bits = ORD({0, 4});
    One = ORD(TRUE);
BEGIN
  Show.Char(Next);  (* prints 'b' *)
  Show.Bool(Odd);  (* prints TRUE *)
  Show.Int(Down);  (* prints -2 *)
  Show.Real(Big);  (* prints 4B989680R *)
  Show.Int(Bits);  (* prints 17 *)
  Show.Int(One)  (* prints 1 *)
END FunctionFolding.
