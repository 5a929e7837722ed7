(* INTEGER and REAL do not mix. *)
MODULE MixedSum;
  VAR
    i: INTEGER;
    x: REAL;
BEGIN
  x := x + i  (* error REAL *)
END MixedSum.
