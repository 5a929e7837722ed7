(* A check stays although the value is not used. *)
MODULE UnusedElement;
  VAR a: ARRAY 4 OF INTEGER;

  PROCEDURE Run(i: INTEGER);
    VAR unused: INTEGER;
  BEGIN
    unused := a[i]  (* trap 1 *)
  END Run;

BEGIN
  a[0] := 0;
  Run(9)
END UnusedElement.
