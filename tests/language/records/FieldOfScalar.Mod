(* Only records have fields. *)
MODULE FieldOfScalar;
  VAR i: INTEGER;
BEGIN
  i.low := 1  (* error record *)
END FieldOfScalar.
