(* A VAR parameter may be a global that the procedure also names. *)
MODULE VarAndGlobal;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Run(VAR alias: INTEGER);
  BEGIN
    n := 1;
    alias := 2;
    Show.Int(n);  (* prints 2 *)
    n := 3;
    Show.Int(alias)  (* prints 3 *)
  END Run;

BEGIN
  Run(n)
END VarAndGlobal.
