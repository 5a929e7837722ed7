(* A shorter array fills the start of a longer one. *)
MODULE ShorterIntoLonger;
  IMPORT Show;
  VAR
    short: ARRAY 2 OF INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  short[1] := 7;
  a[2] := 9;
  a := short;
  Show.Int(a[1]);  (* prints 7 *)
  Show.Int(a[2])  (* prints 9 *)
END ShorterIntoLonger.
