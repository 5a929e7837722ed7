(* A variable alone is no statement. *)
MODULE VariableAsStatement;
  VAR i: INTEGER;
BEGIN
  i  (* error procedure *)
END VariableAsStatement.
