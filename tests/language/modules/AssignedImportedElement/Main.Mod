(* The elements of an imported array are read-only. *)
MODULE Main;
  IMPORT Library;
BEGIN
  INC(Library.counts[0])  (* error read-only *)
END Main.
