(* The logical operators do not work on bits. *)
MODULE AndOnIntegers;
  VAR
    i: INTEGER;
    ok: BOOLEAN;
BEGIN
  ok := ok & i  (* error BOOLEAN *)
END AndOnIntegers.
