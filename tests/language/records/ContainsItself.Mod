(* A record cannot be its own field. *)
MODULE ContainsItself;
  TYPE Nest = RECORD inner: Nest END;  (* error Nest *)
END ContainsItself.
