(* Dividing a REAL by zero does not trap. *)
MODULE DivisionByZero;
  IMPORT Show;
  VAR x: REAL;
BEGIN
  x := 0.0;
  Show.Real(1.0 / x)  (* prints 7F800000R *)
END DivisionByZero.
