(* Characters are not compared with numbers. *)
MODULE CharacterAgainstNumber;
  VAR
    ok: BOOLEAN;
    ch: CHAR;
BEGIN
  ok := ch = 65  (* error CHAR *)
END CharacterAgainstNumber.
