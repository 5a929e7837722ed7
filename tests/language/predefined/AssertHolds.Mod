(* A true assertion does nothing. *)
MODULE AssertHolds;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 1;
  ASSERT(TRUE);
  ASSERT((i = 0) OR (i = 1));
  Show.Int(i)  (* prints 1 *)
END AssertHolds.
