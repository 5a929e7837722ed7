(* An imported name needs its module. *)
MODULE Main;
  IMPORT Library;
  VAR i: INTEGER;
BEGIN
  i := Limit  (* error Limit *)
END Main.
