(* UNPK keeps the sign with the number, so that PACK undoes it. *)
MODULE UnpackNegative;
  IMPORT Show;
  VAR
    n: INTEGER;
    x: REAL;
BEGIN
  x := -12.0;
  UNPK(x, n);
  Show.Int(n);  (* prints 3 *)
  Show.Real(x);  (* prints BFC00000R *)
  PACK(x, n);
  Show.Real(x)  (* prints C1400000R *)
END UnpackNegative.
