(* A divisor is not negative. *)
MODULE DivByNegative;
  VAR i, j: INTEGER;
BEGIN
  j := -2;
  i := 4 DIV j  (* trap 6 *)
END DivByNegative.
