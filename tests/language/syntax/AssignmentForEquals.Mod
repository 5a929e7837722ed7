(* An assignment is no condition. *)
MODULE AssignmentForEquals;
  VAR i: INTEGER;
BEGIN
  IF i := 1 THEN  (* error = *)
    i := 2
  END
END AssignmentForEquals.
