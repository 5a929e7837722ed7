(* A negative step counts down. *)
MODULE ForDown;
  IMPORT Show;
  CONST Step = -2;
  VAR i: INTEGER;
BEGIN
  FOR i := 4 TO 0 BY Step DO
    Show.Int(i)  (* prints 4, 2, 0 *)
  END;
  Show.Int(i)  (* prints -2 *)
END ForDown.
