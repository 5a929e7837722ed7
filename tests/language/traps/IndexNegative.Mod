(* An index is not negative. *)
MODULE IndexNegative;
  VAR
    i, n: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  i := -1;
  n := a[i]  (* trap 1 *)
END IndexNegative.
