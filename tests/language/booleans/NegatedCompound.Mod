(* Negation of a nested condition, as a value and as a jump. *)
MODULE NegatedCompound;
  IMPORT Show;
  VAR
    i, n: INTEGER;
    ok: BOOLEAN;
BEGIN
  n := 0;
  FOR i := 0 TO 7 DO
    ok := ~((i < 2) OR (i > 5) & ~ODD(i));
    IF ~(~ok OR (i = 3)) THEN
      n := n * 10 + i
    END
  END;
  Show.Int(n)  (* prints 2457 *)
END NegatedCompound.
