(* Inequality is written with a number sign. *)
MODULE ExclamationMark;
  VAR
    i: INTEGER;
    ok: BOOLEAN;
BEGIN
  ok := i != 1  (* error # *)
END ExclamationMark.
