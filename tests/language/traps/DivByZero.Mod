(* A divisor is not zero. *)
MODULE DivByZero;
  VAR i, j: INTEGER;
BEGIN
  j := 0;
  i := 1 DIV j  (* trap 6 *)
END DivByZero.
