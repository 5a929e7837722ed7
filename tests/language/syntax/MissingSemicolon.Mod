(* Statements are separated by semicolons. *)
MODULE MissingSemicolon;
  VAR i: INTEGER;
BEGIN
  i := 1 i := 2  (* error ; *)
END MissingSemicolon.
