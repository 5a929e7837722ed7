(* The largest and the smallest normal REAL can be written. *)
MODULE LiteralExtremes;
  IMPORT Show;
BEGIN
  Show.Real(3.4028235E38);  (* prints 7F7FFFFFR *)
  Show.Real(1.17549435E-38);  (* prints 00800000R *)
  Show.Real(0.0E30)  (* prints 00000000R *)
END LiteralExtremes.
