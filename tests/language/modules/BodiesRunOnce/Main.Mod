(* Each body runs once, after those of its imports. *)
MODULE Main;
  IMPORT Right, Left, Bottom, Show;
BEGIN
  Show.Int(Bottom.trace)  (* prints 123 *)
END Main.
