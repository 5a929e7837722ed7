(* INTEGER and REAL are not compared. *)
MODULE MixedRelation;
  VAR
    x: REAL;
    ok: BOOLEAN;
BEGIN
  ok := x < 1  (* error REAL *)
END MixedRelation.
