(* Negation takes a BOOLEAN. *)
MODULE NotOnInteger;
  VAR
    i: INTEGER;
    ok: BOOLEAN;
BEGIN
  ok := ~i  (* error BOOLEAN *)
END NotOnInteger.
