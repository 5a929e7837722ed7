(* The step is not zero. *)
MODULE ForZeroStep;
  VAR i: INTEGER;
BEGIN
  FOR i := 1 TO 2 BY 0 DO  (* error step *)
  END
END ForZeroStep.
