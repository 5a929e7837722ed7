(* The operators on variables. *)
MODULE Arithmetic;
  IMPORT Show;
  VAR x, y: REAL;
BEGIN
  x := 6.0;
  y := 1.5;
  Show.Real(x + y);  (* prints 40F00000R *)
  Show.Real(y - x);  (* prints C0900000R *)
  Show.Real(x * y);  (* prints 41100000R *)
  Show.Real(x / y);  (* prints 40800000R *)
  Show.Real(-x);  (* prints C0C00000R *)
  Show.Real(ABS(y - x))  (* prints 40900000R *)
END Arithmetic.
