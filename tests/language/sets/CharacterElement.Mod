(* Elements are integers. *)
MODULE CharacterElement;
  VAR
    ch: CHAR;
    s: SET;
BEGIN
  s := {ch}  (* error INTEGER *)
END CharacterElement.
