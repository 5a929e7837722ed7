(* The empty string is no CHAR. *)
MODULE EmptyForCharacter;
  VAR ch: CHAR;
BEGIN
  ch := ""  (* error CHAR *)
END EmptyForCharacter.
