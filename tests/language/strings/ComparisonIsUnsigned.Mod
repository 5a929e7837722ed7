(* Characters above 7FX come last in strings too. *)
MODULE ComparisonIsUnsigned;
  IMPORT Show;
  VAR name, word: ARRAY 8 OF CHAR;
BEGIN
  name := "a";
  word := "z";
  name[0] := 0E9X;
  Show.Bool(name > word)  (* prints TRUE *)
END ComparisonIsUnsigned.
