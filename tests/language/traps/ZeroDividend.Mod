(* The divisor is checked although the quotient is plain. *)
MODULE ZeroDividend;
  VAR i, j: INTEGER;
BEGIN
  j := 0;
  i := 0 DIV j  (* trap 6 *)
END ZeroDividend.
