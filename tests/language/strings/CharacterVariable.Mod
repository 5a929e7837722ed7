(* A CHAR variable is no string. *)
MODULE CharacterVariable;
  VAR
    ch: CHAR;
    name: ARRAY 8 OF CHAR;
BEGIN
  name := ch  (* error CHAR *)
END CharacterVariable.
