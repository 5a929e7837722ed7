(* An index is checked before it is scaled. *)
MODULE IndexWraps;
  VAR
    i, n: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  i := 40000000H;
  n := a[i]  (* trap 1 *)
END IndexWraps.
