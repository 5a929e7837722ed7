(* A step may need more than 16 bits. *)
MODULE ForWideStep;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  FOR i := -100000 TO 100000 BY 100000 DO
    Show.Int(i)  (* prints -100000, 0, 100000 *)
  END
END ForWideStep.
