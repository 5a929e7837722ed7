(* No value occurs twice. *)
MODULE LabelTwice;
  VAR i, n: INTEGER;
BEGIN
  CASE i OF
    1: n := 1
  | 1: n := 2  (* error label *)
  END
END LabelTwice.
