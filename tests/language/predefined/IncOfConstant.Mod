(* INC takes a variable. *)
MODULE IncOfConstant;
  CONST Count = 1;
BEGIN
  INC(Count)  (* error variable *)
END IncOfConstant.
