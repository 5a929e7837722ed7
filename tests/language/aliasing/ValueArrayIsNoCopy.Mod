(* An array passed by value shows changes made to it by another name. *)
MODULE ValueArrayIsNoCopy;
  IMPORT Show;
  VAR
    n: INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Run(values: ARRAY OF INTEGER);
  BEGIN
    n := values[0];
    a[0] := 2;
    Show.Int(n + values[0])  (* prints 3 *)
  END Run;

BEGIN
  a[0] := 1;
  Run(a)
END ValueArrayIsNoCopy.
