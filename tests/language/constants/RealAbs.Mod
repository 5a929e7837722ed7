(* ABS of a constant REAL clears its sign. *)
MODULE RealAbs;
  IMPORT Show;
  CONST Three = ABS(-3.0);
BEGIN
  Show.Real(Three);  (* prints 40400000R *)
  Show.Real(ABS(3.0))  (* prints 40400000R *)
END RealAbs.
