(* The six relations for a smaller, an equal and a greater operand. *)
MODULE Relations;
  IMPORT Show;
  VAR
    i: INTEGER;
    s: SET;
BEGIN
  FOR i := -1 TO 1 DO
    s := {};
    IF i = 0 THEN
      INCL(s, 0)
    END;
    IF i # 0 THEN
      INCL(s, 1)
    END;
    IF i < 0 THEN
      INCL(s, 2)
    END;
    IF i <= 0 THEN
      INCL(s, 3)
    END;
    IF i > 0 THEN
      INCL(s, 4)
    END;
    IF i >= 0 THEN
      INCL(s, 5)
    END;
    Show.Set(s)  (* prints {1 2 3}, {0 3 5}, {1 4 5} *)
  END
END Relations.
