(* A predefined procedure cannot be assigned. *)
MODULE PredefinedAsValue;
  VAR change: PROCEDURE (n: INTEGER): INTEGER;
BEGIN
  change := ABS  (* error ABS *)
END PredefinedAsValue.
