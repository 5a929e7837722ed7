(* Storing a one-byte element leaves its neighbours alone. *)
MODULE SmallElements;
  IMPORT Show;
  VAR
    flags: ARRAY 4 OF BOOLEAN;
    name: ARRAY 8 OF CHAR;
BEGIN
  name := "aaaa";
  name[1] := "b";
  Show.String(name);  (* prints "abaa" *)
  flags[2] := TRUE;
  flags[1] := FALSE;
  Show.Bool(flags[2])  (* prints TRUE *)
END SmallElements.
