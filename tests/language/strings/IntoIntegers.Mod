(* A string fits arrays of characters only. *)
MODULE IntoIntegers;
  VAR a: ARRAY 4 OF INTEGER;
BEGIN
  a := "ab"  (* error INTEGER *)
END IntoIntegers.
