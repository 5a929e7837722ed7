(* LEN takes an array. *)
MODULE LenOfScalar;
  VAR i: INTEGER;
BEGIN
  i := LEN(i)  (* error array *)
END LenOfScalar.
