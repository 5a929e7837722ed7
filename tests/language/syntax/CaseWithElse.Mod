(* CASE has no ELSE. *)
MODULE CaseWithElse;
  VAR i: INTEGER;
BEGIN
  CASE i OF
    1: i := 2
    ELSE  (* error ELSE *)
      i := 3
  END
END CaseWithElse.
