(* Only arrays are indexed. *)
MODULE IndexOfScalar;
  VAR i: INTEGER;
BEGIN
  i[0] := 0  (* error array *)
END IndexOfScalar.
