(* An equals sign does not assign. *)
MODULE EqualsForAssignment;
  VAR i: INTEGER;
BEGIN
  i = 1  (* error := *)
END EqualsForAssignment.
