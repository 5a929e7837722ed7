(* Variables come before procedures. *)
MODULE VariableAfterProcedure;

  PROCEDURE Run;
  END Run;
  VAR i: INTEGER;  (* error VAR *)
END VariableAfterProcedure.
