(* A REAL literal must fit the type. *)
MODULE RealTooLarge;
  VAR x: REAL;
BEGIN
  x := 1.0E39  (* error large *)
END RealTooLarge.
