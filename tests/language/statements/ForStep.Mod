(* A step may skip the limit. *)
MODULE ForStep;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  FOR i := 0 TO 7 BY 3 DO
    Show.Int(i)  (* prints 0, 3, 6 *)
  END;
  Show.Int(i)  (* prints 9 *)
END ForStep.
