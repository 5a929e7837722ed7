(* Imported variables are read-only. *)
MODULE Main;
  IMPORT Library;
BEGIN
  Library.count := 1  (* error read-only *)
END Main.
