(* A quotient is rounded. *)
MODULE Third;
  IMPORT Show;
  VAR x: REAL;
BEGIN
  x := 3.0;
  Show.Real(1.0 / x);  (* prints 3EAAAAABR *)
  Show.Real(1.0 / 3.0)  (* prints 3EAAAAABR *)
END Third.
