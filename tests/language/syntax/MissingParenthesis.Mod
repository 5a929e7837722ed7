(* Parentheses come in pairs. *)
MODULE MissingParenthesis;
  VAR i: INTEGER;
BEGIN
  i := (1 + 2;  (* error ) *)
  i := 3
END MissingParenthesis.
