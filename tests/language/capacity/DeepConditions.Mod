(* Conditions work under many pending values, taken or not. *)
MODULE DeepConditions;
  IMPORT Show;
  VAR i, n: INTEGER;
BEGIN
  FOR i := 0 TO 1 DO
    n := (i + 1) + ((i + 1) + ((i + 1) + ((i + 1) + ((i + 1) + ((i + 1) + ((i + 1) + ((i + 1) +
      ((i + 1) + ((i + 1) + ((i + 1) + ((i + 1) + ((i + 1) + ((i + 1) + (ORD((i = 1) & (i * 2 +
      i * 3 = 5))))))))))))))));
    Show.Int(n)  (* prints 14, 29 *)
  END
END DeepConditions.
