(* A string ends on its line. *)
MODULE OpenString;
  VAR name: ARRAY 8 OF CHAR;
BEGIN
  (* error string *) name := "abc
END OpenString.
