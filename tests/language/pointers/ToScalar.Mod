(* A pointer points to a record. *)
MODULE ToScalar;
  TYPE Reference = POINTER TO INTEGER;  (* error record *)
END ToScalar.
