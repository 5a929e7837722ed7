(* INC takes an integer. *)
MODULE IncOfReal;
  VAR x: REAL;
BEGIN
  INC(x)  (* error REAL *)
END IncOfReal.
