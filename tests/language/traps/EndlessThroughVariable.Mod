(* Recursion through a procedure variable is checked. *)
MODULE EndlessThroughVariable;
  VAR
    n: INTEGER;
    action: PROCEDURE;

  PROCEDURE Descend;  (* trap 8 *)
  BEGIN
    action;
    INC(n)
  END Descend;

BEGIN
  n := 0;
  action := Descend;
  action
END EndlessThroughVariable.
