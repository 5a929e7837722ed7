(* The limit is an integer. *)
MODULE ForRealLimit;
  VAR i: INTEGER;
BEGIN
  FOR i := 1 TO 2.0 DO  (* error INTEGER *)
  END
END ForRealLimit.
