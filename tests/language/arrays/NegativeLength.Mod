(* A length is not negative. *)
MODULE NegativeLength;
  VAR values: ARRAY -1 OF INTEGER;  (* error length *)
END NegativeLength.
