(* The name of a type must be declared too. *)
MODULE UndeclaredType;
  VAR size: Length;  (* error Length *)
END UndeclaredType.
