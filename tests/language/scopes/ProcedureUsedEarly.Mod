(* A procedure cannot be called before its declaration. *)
MODULE ProcedureUsedEarly;

  PROCEDURE First;
  BEGIN
    Second  (* error Second *)
  END First;

  PROCEDURE Second;
  END Second;
END ProcedureUsedEarly.
