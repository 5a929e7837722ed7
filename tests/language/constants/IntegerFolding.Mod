(* Constants divide as variables do. *)
MODULE IntegerFolding;
  IMPORT Show;
  CONST
    Limit = 2 * 100 - 1;
    Quotient = (-7) DIV 2;
    Rest = (-7) MOD 2;
    Negated = -7 DIV 2;
BEGIN
  Show.Int(Limit);  (* prints 199 *)
  Show.Int(Quotient);  (* prints -4 *)
  Show.Int(Rest);  (* prints 1 *)
  Show.Int(Negated)  (* prints -3 *)
END IntegerFolding.
