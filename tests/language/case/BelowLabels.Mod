(* A value below the labels is a trap. *)
MODULE BelowLabels;
  VAR i, n: INTEGER;
BEGIN
  i := -1;
  CASE i OF  (* trap 9 *)
    0: n := 1
  | 1: n := 2
  | 2: n := 3
  | 3: n := 4
  END
END BelowLabels.
