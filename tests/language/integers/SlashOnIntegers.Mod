(* The slash does not divide integers. *)
MODULE SlashOnIntegers;
  VAR i: INTEGER;
BEGIN
  i := i / 2  (* error DIV *)
END SlashOnIntegers.
