(* Every name must be declared. *)
MODULE Undeclared;
BEGIN
  total := 1  (* error total *)
END Undeclared.
