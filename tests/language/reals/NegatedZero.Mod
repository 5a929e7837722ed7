(* Zero negated is still zero. *)
MODULE NegatedZero;
  IMPORT Show;
  VAR x, y: REAL;
BEGIN
  x := 0.0;
  y := -x;
  Show.Bool(y = 0.0);  (* prints TRUE *)
  Show.Bool(y < 0.0);  (* prints FALSE *)
  Show.Int(FLOOR(y));  (* prints 0 *)
  Show.Int(FLOOR(-0.0))  (* prints 0 *)
END NegatedZero.
