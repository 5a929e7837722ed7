(* A type cannot be assigned to. *)
MODULE AssignedType;
  TYPE Count = INTEGER;
BEGIN
  Count := 1  (* error type *)
END AssignedType.
