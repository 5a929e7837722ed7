(* The variable gets its first value even if no round runs. *)
MODULE ForNoRound;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 0;
  FOR i := 5 TO 4 DO
    Show.Int(0)
  END;
  Show.Int(i);  (* prints 5 *)
  FOR i := 1 TO 2 BY -1 DO
    Show.Int(0)
  END;
  Show.Int(i)  (* prints 1 *)
END ForNoRound.
