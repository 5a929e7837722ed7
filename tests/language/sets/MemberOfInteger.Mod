(* IN needs a set on its right. *)
MODULE MemberOfInteger;
  VAR
    i: INTEGER;
    ok: BOOLEAN;
BEGIN
  ok := 1 IN i  (* error SET *)
END MemberOfInteger.
