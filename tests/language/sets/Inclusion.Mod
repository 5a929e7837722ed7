(* Sets have no order. *)
MODULE Inclusion;
  VAR
    ok: BOOLEAN;
    s, t: SET;
BEGIN
  ok := s <= t  (* error SET *)
END Inclusion.
