(* The selectors of a VAR argument are evaluated at the call. *)
MODULE VarArgumentOnce;
  IMPORT Show;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Set(VAR n: INTEGER);
  BEGIN
    i := 1;
    n := 9
  END Set;

BEGIN
  a[1] := 0;
  i := 0;
  Set(a[i]);
  Show.Int(a[0]);  (* prints 9 *)
  Show.Int(a[1])  (* prints 0 *)
END VarArgumentOnce.
