(* Hexadecimal digits need the suffix H. *)
MODULE HexWithoutSuffix;
  VAR i: INTEGER;
BEGIN
  i := 1F  (* error H *)
END HexWithoutSuffix.
