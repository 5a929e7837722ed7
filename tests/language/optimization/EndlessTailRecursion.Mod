(* A recursion without end overflows the stack, even if nothing follows the call. *)
MODULE EndlessTailRecursion;

  PROCEDURE Descend(depth: INTEGER);  (* trap 8 *)
  BEGIN
    IF depth # -1 THEN Descend(depth + 2) END
  END Descend;

BEGIN
  Descend(0)
END EndlessTailRecursion.
