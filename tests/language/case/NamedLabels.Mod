(* Labels may be named constants, which may be negative. *)
MODULE NamedLabels;
  IMPORT Show;
  CONST
    Low = -2;
    Minus = -1;
    High = 2;
  VAR i, n: INTEGER;
BEGIN
  FOR i := -2 TO 2 BY 2 DO
    CASE i OF
      Low .. Minus: n := -1
    | 0: n := 0
    | 1 .. High: n := 1
    END;
    Show.Int(n)  (* prints -1, 0, 1 *)
  END
END NamedLabels.
