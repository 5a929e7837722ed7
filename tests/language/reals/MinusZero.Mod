(* A zero with its sign bit set counts as zero. *)
MODULE MinusZero;
  IMPORT Show;
  VAR x: REAL;
BEGIN
  x := 80000000R;
  Show.Int(FLOOR(x));  (* prints 0 *)
  Show.Int(FLOOR(80000000R));  (* prints 0 *)
  Show.Bool(x = 0.0);  (* prints TRUE *)
  Show.Bool(x < 0.0);  (* prints FALSE *)
  Show.Bool(0.0 > x)  (* prints FALSE *)
END MinusZero.
