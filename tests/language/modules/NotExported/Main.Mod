(* A name without the mark is hidden. *)
MODULE Main;
  IMPORT Library;
  VAR i: INTEGER;
BEGIN
  i := Library.hidden  (* error export *)
END Main.
