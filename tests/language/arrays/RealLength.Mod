(* A length is an integer. *)
MODULE RealLength;
  VAR values: ARRAY 2.0 OF INTEGER;  (* error INTEGER *)
END RealLength.
