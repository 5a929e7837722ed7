(* Union, difference, intersection, symmetric difference and complement. *)
MODULE Operators;
  IMPORT Show;
  VAR s, t: SET;
BEGIN
  s := {0 .. 3};
  t := {2, 3, 31};
  Show.Set(s + t);  (* prints {0 1 2 3 31} *)
  Show.Set(s - t);  (* prints {0 1} *)
  Show.Set(s * t);  (* prints {2 3} *)
  Show.Set(s / t);  (* prints {0 1 31} *)
  s := {1 .. 30};
  Show.Set(-s)  (* prints {0 31} *)
END Operators.
