(* A variable in parentheses is an expression. *)
MODULE ParenthesesForVar;
  VAR i: INTEGER;

  PROCEDURE Read(VAR n: INTEGER);
  END Read;

BEGIN
  Read((i))  (* error VAR *)
END ParenthesesForVar.
