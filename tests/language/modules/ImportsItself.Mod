(* A module cannot import itself. *)
MODULE ImportsItself;
  IMPORT ImportsItself;  (* error itself *)
END ImportsItself.
