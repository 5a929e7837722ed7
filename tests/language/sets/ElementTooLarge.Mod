(* Elements run from 0 to 31. *)
MODULE ElementTooLarge;
  VAR s: SET;
BEGIN
  s := {32}  (* error 31 *)
END ElementTooLarge.
