(* Only a string of one character is a CHAR. *)
MODULE TwoLettersForCharacter;
  VAR ch: CHAR;
BEGIN
  ch := "ab"  (* error CHAR *)
END TwoLettersForCharacter.
