(* Records with the same fields are still different types. *)
MODULE SameFields;
  TYPE
    Metres = RECORD n: INTEGER END;
    Feet = RECORD n: INTEGER END;
  VAR
    metres: Metres;
    feet: Feet;
BEGIN
  metres := feet  (* error Feet *)
END SameFields.
