(* Procedures and strings have addresses. *)
MODULE Addresses;
  IMPORT SYSTEM, Show;
  VAR
    ch: CHAR;
    action: PROCEDURE;

  PROCEDURE Run;
  END Run;

BEGIN
  action := Run;
  Show.Bool(SYSTEM.ADR(Run) = ORD(action));  (* prints TRUE *)
  SYSTEM.GET(SYSTEM.ADR("xyz") + 2, ch);
  Show.Char(ch)  (* prints 'z' *)
END Addresses.
