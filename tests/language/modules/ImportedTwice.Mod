(* An import declares a name. *)
MODULE ImportedTwice;
  IMPORT Show, Show;  (* error Show *)
END ImportedTwice.
