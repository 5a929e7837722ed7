(* A false assertion is a trap. *)
MODULE Assert;
  VAR i: INTEGER;
BEGIN
  i := 1;
  ASSERT(i = 1);
  ASSERT((i > 0) & (i > 1))  (* trap 7 *)
END Assert.
