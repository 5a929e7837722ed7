(* UML multiplies without sign, and leaves the high word in H. *)
MODULE UnsignedProduct;
  IMPORT SYSTEM, Show;
  VAR i, j, k, n: INTEGER;
BEGIN
  i := -1;
  j := 2;
  k := UML(i, j);
  n := SYSTEM.H(0);
  Show.Int(k);  (* prints -2 *)
  Show.Int(n)  (* prints 1 *)
END UnsignedProduct.
