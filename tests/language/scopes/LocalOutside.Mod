(* A local variable ends with its procedure. *)
MODULE LocalOutside;

  PROCEDURE Run;
    VAR local: INTEGER;
  END Run;

BEGIN
  local := 1  (* error local *)
END LocalOutside.
