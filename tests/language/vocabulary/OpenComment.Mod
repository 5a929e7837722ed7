(* A comment that is never closed is reported where it opens. *)
MODULE OpenComment;
  (* error comment *) (* this one (* has a nested one *)
END OpenComment.
