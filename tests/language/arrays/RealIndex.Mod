(* An index is an integer. *)
MODULE RealIndex;
  VAR
    x: REAL;
    a: ARRAY 4 OF INTEGER;
BEGIN
  a[x] := 0  (* error INTEGER *)
END RealIndex.
