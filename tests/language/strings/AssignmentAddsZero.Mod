(* Assigning a string appends 0X. *)
MODULE AssignmentAddsZero;
  IMPORT Show;
  VAR name: ARRAY 8 OF CHAR;
BEGIN
  name := "abcdefg";
  name := "xy";
  Show.String(name);  (* prints "xy" *)
  Show.Int(ORD(name[2]));  (* prints 0 *)
  name := "";
  Show.Int(ORD(name[0]))  (* prints 0 *)
END AssignmentAddsZero.
