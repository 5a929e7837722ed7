(* After any arm, the guards are tried from the top. *)
MODULE WhileRestarts;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 0;
  j := 0;
  WHILE i < j DO
    INC(i);
    Show.Int(i)
  ELSIF j < 2 DO
    INC(j);
    Show.Int(-j)
  END  (* prints -1, 1, -2, 2 *)
END WhileRestarts.
