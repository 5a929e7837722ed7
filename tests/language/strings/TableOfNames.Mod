(* The rows of an array of characters are strings. *)
MODULE TableOfNames;
  IMPORT Show;
  VAR
    names: ARRAY 3, 5 OF CHAR;
    i: INTEGER;
BEGIN
  names[0] := "zero";
  names[2] := "two";
  i := 1;
  names[i] := "one";
  Show.String(names[0]);  (* prints "zero" *)
  Show.String(names[i + 1]);  (* prints "two" *)
  Show.Bool(names[i] < names[0])  (* prints TRUE *)
END TableOfNames.
