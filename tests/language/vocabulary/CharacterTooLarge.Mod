(* A character code has eight bits. *)
MODULE CharacterTooLarge;
  VAR ch: CHAR;
BEGIN
  ch := 100X  (* error 0FFX *)
END CharacterTooLarge.
