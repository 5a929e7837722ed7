(* A constant cannot depend on a variable. *)
MODULE FromVariable;
  VAR i: INTEGER;

  PROCEDURE Run;
    CONST Next = i + 1;  (* error constant *)
  END Run;
END FromVariable.
