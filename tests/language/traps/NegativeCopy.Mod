(* COPY takes no negative count. *)
MODULE NegativeCopy;
  IMPORT SYSTEM;
  VAR
    n: INTEGER;
    a, b: ARRAY 4 OF INTEGER;
BEGIN
  n := -1;
  SYSTEM.COPY(SYSTEM.ADR(a), SYSTEM.ADR(b), n)  (* trap 3 *)
END NegativeCopy.
