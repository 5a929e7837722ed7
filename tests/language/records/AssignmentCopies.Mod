(* Assignment copies nested records and arrays. *)
MODULE AssignmentCopies;
  IMPORT Show;
  TYPE Person = RECORD name: ARRAY 6 OF CHAR; born: RECORD year: INTEGER END END;
  VAR first, second: Person;
BEGIN
  first.name := "Ada";
  first.born.year := 1815;
  second := first;
  first.name := "x";
  Show.String(second.name);  (* prints "Ada" *)
  Show.Int(second.born.year)  (* prints 1815 *)
END AssignmentCopies.
