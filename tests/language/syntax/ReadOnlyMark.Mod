(* The star is the only export mark. *)
MODULE ReadOnlyMark;
  VAR count-: INTEGER;  (* error * *)
END ReadOnlyMark.
