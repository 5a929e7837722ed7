(* ABS takes a number. *)
MODULE AbsOfCharacter;
  VAR
    i: INTEGER;
    ch: CHAR;
BEGIN
  i := ABS(ch)  (* error CHAR *)
END AbsOfCharacter.
