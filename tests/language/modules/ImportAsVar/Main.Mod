(* An imported variable is no VAR argument. *)
MODULE Main;
  IMPORT Library;

  PROCEDURE Read(VAR n: INTEGER);
  END Read;

BEGIN
  Read(Library.count)  (* error read-only *)
END Main.
