(* A field without the mark is hidden. *)
MODULE Main;
  IMPORT Library;
  VAR box: Library.Box;
BEGIN
  box.secret := 1  (* error secret *)
END Main.
