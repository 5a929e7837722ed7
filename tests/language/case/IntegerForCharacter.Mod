(* A number is no label for a character. *)
MODULE IntegerForCharacter;
  VAR
    n: INTEGER;
    ch: CHAR;
BEGIN
  CASE ch OF
    65: n := 1  (* error CHAR *)
  END
END IntegerForCharacter.
