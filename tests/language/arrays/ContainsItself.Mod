(* An array cannot be its own element. *)
MODULE ContainsItself;
  TYPE Nest = ARRAY 2 OF Nest;  (* error Nest *)
END ContainsItself.
