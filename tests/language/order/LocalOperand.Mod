(* A local variable is read before a later call changes it. *)
MODULE LocalOperand;
  IMPORT Show;

  PROCEDURE Take(VAR n: INTEGER): INTEGER;
  BEGIN
    n := 0
    RETURN 1
  END Take;

  PROCEDURE Run;
    VAR n: INTEGER;
  BEGIN
    n := 5;
    Show.Int(n + Take(n) + n)  (* prints 6 *)
  END Run;

BEGIN
  Run
END LocalOperand.
