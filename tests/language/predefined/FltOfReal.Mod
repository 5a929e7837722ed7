(* FLT takes an integer. *)
MODULE FltOfReal;
  VAR x: REAL;
BEGIN
  x := FLT(x)  (* error INTEGER *)
END FltOfReal.
