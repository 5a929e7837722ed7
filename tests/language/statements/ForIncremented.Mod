(* INC cannot change the control variable. *)
MODULE ForIncremented;
  VAR i: INTEGER;
BEGIN
  FOR i := 1 TO 9 DO
    INC(i)  (* error FOR *)
  END
END ForIncremented.
