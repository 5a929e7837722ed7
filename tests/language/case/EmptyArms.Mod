(* An arm may be empty, and so may its statements. *)
MODULE EmptyArms;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  FOR i := 1 TO 2 DO
    CASE i OF
    | 1:
    |
    | 2: Show.Int(i)  (* prints 2 *)
    |
    END
  END
END EmptyArms.
