(* The variable is assigned before the limit is evaluated. *)
MODULE ForLimitSeesVariable;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 100;
  FOR i := 1 TO 4 - i DO
    Show.Int(i)  (* prints 1, 2 *)
  END
END ForLimitSeesVariable.
