(* REAL arithmetic is allowed in constants. *)
MODULE RealFolding;
  IMPORT Show;
  CONST
    Sum = 1.5 + 2.25;
    Difference = 1.0 - 3.0;
    Product = 1.5 * 4.0;
    Quarter = 1.0 / 4.0;
BEGIN
  Show.Real(Sum);  (* prints 40700000R *)
  Show.Real(Difference);  (* prints C0000000R *)
  Show.Real(Product);  (* prints 40C00000R *)
  Show.Real(Quarter)  (* prints 3E800000R *)
END RealFolding.
