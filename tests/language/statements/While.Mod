(* The guard is tested before each round. *)
MODULE While;
  IMPORT Show;
  VAR i, n: INTEGER;
BEGIN
  i := 1234;
  n := 0;
  WHILE i > 0 DO
    i := i DIV 10;
    INC(n)
  END;
  Show.Int(n);  (* prints 4 *)
  WHILE i > 0 DO
    n := 0
  END;
  Show.Int(n)  (* prints 4 *)
END While.
