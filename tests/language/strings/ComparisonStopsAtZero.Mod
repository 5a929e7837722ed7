(* What follows the 0X does not count, nor does the length of the array. *)
MODULE ComparisonStopsAtZero;
  IMPORT Show;
  VAR
    long: ARRAY 20 OF CHAR;
    name: ARRAY 8 OF CHAR;
BEGIN
  name := "abcd";
  long := "abxy";
  name[2] := 0X;
  long[2] := 0X;
  Show.Bool(name = long);  (* prints TRUE *)
  Show.Bool(name < long)  (* prints FALSE *)
END ComparisonStopsAtZero.
