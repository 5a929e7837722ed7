(* The step is a constant. *)
MODULE ForVariableStep;
  VAR i, j: INTEGER;
BEGIN
  FOR i := 1 TO 2 BY j DO  (* error constant *)
  END
END ForVariableStep.
