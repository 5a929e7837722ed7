(* The control variable is read-only in the body. *)
MODULE ForAssigned;
  VAR i: INTEGER;
BEGIN
  FOR i := 1 TO 9 DO
    i := 9  (* error FOR *)
  END
END ForAssigned.
