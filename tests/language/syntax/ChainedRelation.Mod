(* An expression holds one relation at most. *)
MODULE ChainedRelation;
  VAR
    i: INTEGER;
    ok: BOOLEAN;
BEGIN
  ok := 1 < i < 3  (* error & *)
END ChainedRelation.
