(* The name after END repeats that of the procedure. *)
MODULE WrongProcedureName;

  PROCEDURE First;
  END Second;  (* error First *)
END WrongProcedureName.
