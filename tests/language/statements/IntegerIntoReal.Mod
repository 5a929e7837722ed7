(* An INTEGER is not converted by assignment. *)
MODULE IntegerIntoReal;
  VAR x: REAL;
BEGIN
  x := 1  (* error REAL *)
END IntegerIntoReal.
