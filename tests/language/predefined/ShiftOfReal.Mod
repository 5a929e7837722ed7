(* A REAL is not shifted. *)
MODULE ShiftOfReal;
  VAR
    i: INTEGER;
    x: REAL;
BEGIN
  i := LSL(x, 1)  (* error REAL *)
END ShiftOfReal.
