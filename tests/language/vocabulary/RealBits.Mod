(* The suffix R gives a REAL by its bits. *)
MODULE RealBits;
  IMPORT Show;
BEGIN
  Show.Bool(3F800000R = 1.0);  (* prints TRUE *)
  Show.Bool(0C0000000R = -2.0)  (* prints TRUE *)
END RealBits.
