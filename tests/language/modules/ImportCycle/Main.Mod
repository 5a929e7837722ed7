(* Modules cannot import each other. *)
MODULE Main;
  IMPORT Other;
END Main.
