(* ASSERT takes one argument. *)
MODULE AssertWithNumber;
  VAR ok: BOOLEAN;
BEGIN
  ASSERT(ok, 20)  (* error argument *)
END AssertWithNumber.
