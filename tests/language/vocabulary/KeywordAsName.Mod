(* A keyword cannot be declared. *)
MODULE KeywordAsName;
  VAR count, TO: INTEGER;  (* error TO *)
END KeywordAsName.
