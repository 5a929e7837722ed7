(* ASSERT(FALSE) compiles, and traps when it is reached. *)
MODULE AssertFalse;
  IMPORT Show;
BEGIN
  Show.Int(1);  (* prints 1 *)
  ASSERT(FALSE);  (* trap 7 *)
  Show.Int(2)
END AssertFalse.
