(* Only parameters are open arrays. *)
MODULE OpenVariable;
  VAR values: ARRAY OF INTEGER;  (* error length *)
END OpenVariable.
