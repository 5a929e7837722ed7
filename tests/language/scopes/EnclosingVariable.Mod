(* The variables of an enclosing procedure are out of reach. *)
MODULE EnclosingVariable;

  PROCEDURE Outer;
    VAR count: INTEGER;
    PROCEDURE Inner;
    BEGIN
      count := 1  (* error count *)
    END Inner;
  END Outer;
END EnclosingVariable.
