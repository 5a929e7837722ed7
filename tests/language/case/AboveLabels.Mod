(* A value above the labels is a trap. *)
MODULE AboveLabels;
  VAR
    n: INTEGER;
    ch: CHAR;
BEGIN
  ch := "e";
  CASE ch OF  (* trap 9 *)
    "a": n := 1
  | "b": n := 2
  | "c": n := 3
  | "d": n := 4
  END
END AboveLabels.
