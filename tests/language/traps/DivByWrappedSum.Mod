(* A divisor that has wrapped is negative. *)
MODULE DivByWrappedSum;
  VAR i, j: INTEGER;
BEGIN
  j := 7FFFFFFFH;
  i := 1 DIV (j + 1)  (* trap 6 *)
END DivByWrappedSum.
