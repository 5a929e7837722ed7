(* Elements are not negative. *)
MODULE ElementNegative;
  VAR s: SET;
BEGIN
  s := {-1 .. 3}  (* error 31 *)
END ElementNegative.
