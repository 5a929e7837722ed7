(* Constants wrap as variables do. *)
MODULE WrappingFolding;
  IMPORT Show;
  CONST
    Over = 2147483647 + 1;
    Product = 65536 * 65537;
    Negated = -Over;
    Size = ABS(Over);
BEGIN
  Show.Int(Over);  (* prints -2147483648 *)
  Show.Int(Product);  (* prints 65536 *)
  Show.Int(Negated);  (* prints -2147483648 *)
  Show.Int(Size)  (* prints -2147483648 *)
END WrappingFolding.
