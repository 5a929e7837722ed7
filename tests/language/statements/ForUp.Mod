(* FOR includes its limit, and leaves the first value beyond it. *)
MODULE ForUp;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  FOR i := 1 TO 3 DO
    Show.Int(i)  (* prints 1, 2, 3 *)
  END;
  Show.Int(i)  (* prints 4 *)
END ForUp.
