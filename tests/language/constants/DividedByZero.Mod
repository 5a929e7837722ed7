(* A constant divisor must not be zero. *)
MODULE DividedByZero;
  CONST Broken = 1 DIV 0;  (* error divisor *)
END DividedByZero.
