(* An empty statement may stand before RETURN. *)
MODULE SemicolonBeforeReturn;
  IMPORT Show;

  PROCEDURE Next(n: INTEGER): INTEGER;
  BEGIN
    INC(n);
    RETURN n
  END Next;

BEGIN
  Show.Int(Next(1))  (* prints 2 *)
END SemicolonBeforeReturn.
