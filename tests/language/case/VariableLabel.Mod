(* A label is a constant. *)
MODULE VariableLabel;
  VAR i, j, n: INTEGER;
BEGIN
  CASE i OF
    j: n := 1  (* error constant *)
  END
END VariableLabel.
