(* PUT reaches a local variable through its address. *)
MODULE PutIntoLocal;
  IMPORT SYSTEM, Show;

  PROCEDURE Run;
    VAR n: INTEGER;
  BEGIN
    n := 1;
    SYSTEM.PUT(SYSTEM.ADR(n), 2);
    Show.Int(n)  (* prints 2 *)
  END Run;

BEGIN
  Run
END PutIntoLocal.
