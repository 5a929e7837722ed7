(* The first true guard selects its statements. *)
MODULE IfChain;
  IMPORT Show;
  VAR i, n: INTEGER;
BEGIN
  FOR i := 0 TO 3 DO
    IF i < 1 THEN
      n := 10
    ELSIF i < 2 THEN
      n := 20
    ELSIF i < 3 THEN
      n := 30
    ELSE
      n := 40
    END;
    Show.Int(n)  (* prints 10, 20, 30, 40 *)
  END
END IfChain.
