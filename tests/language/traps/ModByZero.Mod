(* A modulus is not zero. *)
MODULE ModByZero;
  VAR i, j: INTEGER;
BEGIN
  j := 0;
  i := 1 MOD j  (* trap 6 *)
END ModByZero.
