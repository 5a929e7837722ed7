(* NIL cannot be called. *)
MODULE NilProcedure;
  VAR action: PROCEDURE;
BEGIN
  action := NIL;
  action  (* trap 5 *)
END NilProcedure.
