(* CHR takes an integer. *)
MODULE ChrOfCharacter;
  VAR ch: CHAR;
BEGIN
  ch := CHR(ch)  (* error INTEGER *)
END ChrOfCharacter.
