(* Characters are not numbers. *)
MODULE CharacterArithmetic;
  VAR ch: CHAR;
BEGIN
  ch := ch + 1  (* error ORD *)
END CharacterArithmetic.
