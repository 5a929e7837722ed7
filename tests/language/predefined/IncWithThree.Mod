(* INC takes two arguments at most. *)
MODULE IncWithThree;
  VAR i: INTEGER;
BEGIN
  INC(i, 1, 2)  (* error argument *)
END IncWithThree.
