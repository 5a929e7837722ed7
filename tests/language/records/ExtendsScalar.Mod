(* Only records are extended. *)
MODULE ExtendsScalar;
  TYPE Number = RECORD (INTEGER) END;  (* error record *)
END ExtendsScalar.
