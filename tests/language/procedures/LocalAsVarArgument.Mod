(* Locals and value parameters can be passed as VAR. *)
MODULE LocalAsVarArgument;
  IMPORT Show;

  PROCEDURE Double(VAR n: INTEGER);
  BEGIN
    n := 2 * n
  END Double;

  PROCEDURE Run(given: INTEGER);
    VAR local: INTEGER;
  BEGIN
    local := 3;
    Double(local);
    Double(given);
    Show.Int(local + given)  (* prints 26 *)
  END Run;

BEGIN
  Run(10)
END LocalAsVarArgument.
