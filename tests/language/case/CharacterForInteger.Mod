(* Labels have the type of the expression. *)
MODULE CharacterForInteger;
  VAR i, n: INTEGER;
BEGIN
  CASE i OF
    "a": n := 1  (* error INTEGER *)
  END
END CharacterForInteger.
