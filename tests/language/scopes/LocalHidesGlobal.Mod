(* A local name hides a global one in its procedure alone. *)
MODULE LocalHidesGlobal;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Run;
    VAR n: INTEGER;
  BEGIN
    n := 2;
    Show.Int(n)  (* prints 2 *)
  END Run;

BEGIN
  n := 1;
  Run;
  Show.Int(n)  (* prints 1 *)
END LocalHidesGlobal.
