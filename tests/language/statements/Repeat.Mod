(* The body runs at least once. *)
MODULE Repeat;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 0;
  REPEAT
    INC(i)
  UNTIL TRUE;
  Show.Int(i);  (* prints 1 *)
  REPEAT
    i := 2 * i
  UNTIL (i > 100) OR (i = 0);
  Show.Int(i)  (* prints 128 *)
END Repeat.
