(* The logical operators for all operands. *)
MODULE TruthTables;
  IMPORT Show;
  VAR
    p, q: BOOLEAN;
    i: INTEGER;
BEGIN
  FOR i := 0 TO 3 DO
    p := i >= 2;
    q := ODD(i);
    Show.Int(ORD(p & q) * 100 + ORD(p OR q) * 10 + ORD(~p))  (* prints 1, 11, 10, 110 *)
  END
END TruthTables.
