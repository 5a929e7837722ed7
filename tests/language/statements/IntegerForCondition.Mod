(* A guard is a BOOLEAN. *)
MODULE IntegerForCondition;
  VAR i: INTEGER;
BEGIN
  IF i THEN  (* error BOOLEAN *)
    i := 0
  END
END IntegerForCondition.
