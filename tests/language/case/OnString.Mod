(* CASE does not work on strings. *)
MODULE OnString;
  VAR
    n: INTEGER;
    name: ARRAY 8 OF CHAR;
BEGIN
  CASE name OF  (* error CHAR *)
    "a": n := 1
  END
END OnString.
