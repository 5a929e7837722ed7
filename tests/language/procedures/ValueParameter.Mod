(* A value parameter is a local variable. *)
MODULE ValueParameter;
  IMPORT Show;
  VAR i: INTEGER;

  PROCEDURE Bump(n: INTEGER);
  BEGIN
    INC(n);
    Show.Int(n)  (* prints 2 *)
  END Bump;

BEGIN
  i := 1;
  Bump(i);
  Show.Int(i)  (* prints 1 *)
END ValueParameter.
