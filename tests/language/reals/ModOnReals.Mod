(* MOD takes integers. *)
MODULE ModOnReals;
  VAR x, y: REAL;
BEGIN
  x := x MOD y  (* error MOD *)
END ModOnReals.
