(* A REAL is not converted by assignment. *)
MODULE RealIntoInteger;
  VAR
    i: INTEGER;
    x: REAL;
BEGIN
  i := x  (* error REAL *)
END RealIntoInteger.
