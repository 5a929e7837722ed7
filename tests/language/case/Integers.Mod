(* Labels are single values, lists and ranges. *)
MODULE Integers;
  IMPORT Show;
  VAR i, n: INTEGER;
BEGIN
  FOR i := 0 TO 6 DO
    CASE i OF
      0: n := 10
    | 1, 6: n := 20
    | 2 .. 4: n := 30
    | 5: n := 40
    END;
    Show.Int(n)  (* prints 10, 20, 30, 30, 30, 40, 20 *)
  END
END Integers.
