(* A comment bracket in a string opens no comment. *)
MODULE CommentInString;
  IMPORT Show;
  VAR name: ARRAY 8 OF CHAR;
BEGIN
  name := "(*";
  Show.Int(ORD(name[1]))  (* prints 42 *)
END CommentInString.
