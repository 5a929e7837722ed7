(* A number starts with a digit, so this is a name. *)
MODULE HexStartsWithLetter;
  VAR i: INTEGER;
BEGIN
  i := FFH  (* error 0FFH *)
END HexStartsWithLetter.
