(* A range of labels holds at least one value. *)
MODULE EmptyRange;
  VAR i, n: INTEGER;
BEGIN
  CASE i OF
    5 .. 1: n := 1  (* error range *)
  END
END EmptyRange.
