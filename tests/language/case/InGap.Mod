(* A value between the labels is a trap. *)
MODULE InGap;
  VAR i, n: INTEGER;
BEGIN
  i := 3;
  CASE i OF  (* trap 9 *)
    0, 1, 2: n := 1
  | 4, 5, 6: n := 2
  END
END InGap.
