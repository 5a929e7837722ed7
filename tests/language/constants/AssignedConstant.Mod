(* A constant cannot be assigned to. *)
MODULE AssignedConstant;
  CONST Limit = 1;
BEGIN
  Limit := 2  (* error constant *)
END AssignedConstant.
