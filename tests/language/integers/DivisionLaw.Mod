(* x = q * y + r and 0 <= r < y hold around zero. *)
MODULE DivisionLaw;
  IMPORT Show;
  VAR i, j, k, n: INTEGER;
BEGIN
  n := 0;
  FOR i := -20 TO 20 DO
    FOR j := 1 TO 10 DO
      k := i MOD j;
      IF (i DIV j * j + k = i) & (0 <= k) & (k < j) THEN
        INC(n)
      END
    END
  END;
  Show.Int(n)  (* prints 410 *)
END DivisionLaw.
