(* A stray character is not skipped. *)
MODULE QuestionMark;
  VAR i: INTEGER;
BEGIN
  i := 1 ?  (* error ? *)
END QuestionMark.
