(* DIV takes integers. *)
MODULE DivOnReals;
  VAR x, y: REAL;
BEGIN
  x := x DIV y  (* error DIV *)
END DivOnReals.
