(* A predefined function is no statement. *)
MODULE FunctionAsStatement;
  VAR i: INTEGER;
BEGIN
  ABS(i)  (* error ABS *)
END FunctionAsStatement.
