(* The control variable is an INTEGER. *)
MODULE ForReal;
  VAR x: REAL;
BEGIN
  FOR x := 1 TO 2 DO  (* error INTEGER *)
  END
END ForReal.
