(* LED needs no import. *)
MODULE Led;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 5;
  LED(i);
  LED(0);
  Show.Int(i)  (* prints 5 *)
END Led.
