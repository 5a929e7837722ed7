(* A proper procedure may be declared and called with or without parentheses. *)
MODULE EmptyParentheses;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Bare;
  BEGIN
    INC(n)
  END Bare;

  PROCEDURE Dressed();
  BEGIN
    INC(n, 10)
  END Dressed;

BEGIN
  n := 0;
  Bare;
  Bare();
  Dressed;
  Dressed();
  Show.Int(n)  (* prints 22 *)
END EmptyParentheses.
