(* With no arm, no label can match. *)
MODULE NoArms;
  VAR i: INTEGER;
BEGIN
  CASE i OF END  (* trap 9 *)
END NoArms.
