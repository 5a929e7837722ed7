(* NIL is no number. *)
MODULE NilForInteger;
  VAR i: INTEGER;
BEGIN
  i := NIL  (* error NIL *)
END NilForInteger.
