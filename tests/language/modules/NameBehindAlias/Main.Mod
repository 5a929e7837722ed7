(* An alias replaces the module's name. *)
MODULE Main;
  IMPORT L := Library;
  VAR i: INTEGER;
BEGIN
  i := Library.Limit  (* error Library *)
END Main.
