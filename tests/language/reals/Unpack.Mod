(* UNPK leaves a number from 1 up to 2, and its exponent. *)
MODULE Unpack;
  IMPORT Show;
  VAR
    n: INTEGER;
    x: REAL;
BEGIN
  x := 12.0;
  UNPK(x, n);
  Show.Real(x);  (* prints 3FC00000R *)
  Show.Int(n);  (* prints 3 *)
  x := 0.25;
  UNPK(x, n);
  Show.Real(x);  (* prints 3F800000R *)
  Show.Int(n)  (* prints -2 *)
END Unpack.
