(* A label does not lie in an earlier range. *)
MODULE LabelInRange;
  VAR
    n: INTEGER;
    ch: CHAR;
BEGIN
  CASE ch OF
    "a" .. "z": n := 1
  | "m": n := 2  (* error label *)
  END
END LabelInRange.
