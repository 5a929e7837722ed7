(* A variable is read at its turn. *)
MODULE Operands;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Bump(): INTEGER;
  BEGIN
    INC(n, 10)
    RETURN 0
  END Bump;

BEGIN
  n := 1;
  Show.Int(n + Bump());  (* prints 1 *)
  Show.Int(Bump() + n);  (* prints 21 *)
  Show.Int(n - Bump() - n)  (* prints -10 *)
END Operands.
