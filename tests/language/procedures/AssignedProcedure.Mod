(* A declared procedure is no variable. *)
MODULE AssignedProcedure;

  PROCEDURE Run;
  END Run;

BEGIN
  Run := NIL  (* error procedure *)
END AssignedProcedure.
