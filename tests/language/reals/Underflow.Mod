(* A product too small for a REAL is zero. *)
MODULE Underflow;
  IMPORT Show;
  VAR x: REAL;
BEGIN
  x := 1.0E-30;
  Show.Real(x * x)  (* prints 00000000R *)
END Underflow.
