(* A procedure variable is read before the arguments. *)
MODULE ProcedureFirst;
  IMPORT Show;
  VAR tell: PROCEDURE (n: INTEGER);

  PROCEDURE Plus(n: INTEGER);
  BEGIN
    Show.Int(n)  (* prints 1 *)
  END Plus;

  PROCEDURE Minus(n: INTEGER);
  BEGIN
    Show.Int(-n)
  END Minus;

  PROCEDURE Switch(): INTEGER;
  BEGIN
    tell := Minus
    RETURN 1
  END Switch;

BEGIN
  tell := Plus;
  tell(Switch())
END ProcedureFirst.
