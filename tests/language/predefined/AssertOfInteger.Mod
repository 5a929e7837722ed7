(* ASSERT takes a BOOLEAN. *)
MODULE AssertOfInteger;
BEGIN
  ASSERT(1)  (* error BOOLEAN *)
END AssertOfInteger.
