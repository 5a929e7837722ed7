(* A procedure can assign itself. *)
MODULE OwnAddress;
  IMPORT Show;
  VAR
    n: INTEGER;
    action: PROCEDURE;

  PROCEDURE Run;
  BEGIN
    action := Run;
    INC(n)
  END Run;

BEGIN
  n := 0;
  action := NIL;
  Run;
  action;
  Show.Int(n)  (* prints 2 *)
END OwnAddress.
