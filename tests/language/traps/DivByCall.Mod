(* A divisor that a function gives is checked. *)
MODULE DivByCall;
  VAR i: INTEGER;

  PROCEDURE Zero(): INTEGER;
    RETURN 0
  END Zero;

BEGIN
  i := 1 DIV Zero()  (* trap 6 *)
END DivByCall.
