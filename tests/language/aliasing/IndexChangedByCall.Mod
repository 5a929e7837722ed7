(* An index must be checked again after a call that may change it. *)
MODULE IndexChangedByCall;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Move;
  BEGIN
    i := 4
  END Move;

BEGIN
  i := 0;
  a[i] := 1;
  Move;
  a[i] := 2  (* trap 1 *)
END IndexChangedByCall.
