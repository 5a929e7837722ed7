(* Ranges do not overlap. *)
MODULE OverlappingRanges;
  VAR i, n: INTEGER;
BEGIN
  CASE i OF
    1 .. 5: n := 1
  | 5 .. 9: n := 2  (* error label *)
  END
END OverlappingRanges.
