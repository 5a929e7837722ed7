(* The guard of WHILE is a BOOLEAN. *)
MODULE IntegerForWhile;
  VAR i: INTEGER;
BEGIN
  WHILE 1 DO  (* error BOOLEAN *)
    i := 0
  END
END IntegerForWhile.
