(* The length is no index. *)
MODULE IndexTooLarge;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  i := 4;
  a[i] := 0  (* trap 1 *)
END IndexTooLarge.
