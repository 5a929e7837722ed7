(* The digits after the point and the scale factor are optional. D stands for E. *)
MODULE RealForms;
  IMPORT Show;
BEGIN
  Show.Real(1.);  (* prints 3F800000R *)
  Show.Real(12.5);  (* prints 41480000R *)
  Show.Real(1.25E1);  (* prints 41480000R *)
  Show.Real(1.25E+1);  (* prints 41480000R *)
  Show.Real(125.E-1);  (* prints 41480000R *)
  Show.Real(1.25D1)  (* prints 41480000R *)
END RealForms.
