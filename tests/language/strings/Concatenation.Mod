(* Strings are not added. *)
MODULE Concatenation;
  VAR name: ARRAY 8 OF CHAR;
BEGIN
  name := "ab" + "cd"  (* error + *)
END Concatenation.
