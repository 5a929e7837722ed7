(* The condition of REPEAT is a BOOLEAN. *)
MODULE SetForUntil;
  VAR
    i: INTEGER;
    s: SET;
BEGIN
  REPEAT
    i := 0
  UNTIL s  (* error BOOLEAN *)
END SetForUntil.
