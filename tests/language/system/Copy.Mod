(* COPY moves words in rising order, and none for a count of zero. *)
MODULE Copy;
  IMPORT SYSTEM, Show;
  VAR
    n: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  a[0] := 1;
  a[1] := 2;
  a[3] := 4;
  SYSTEM.COPY(SYSTEM.ADR(a), SYSTEM.ADR(a[1]), 2);
  Show.Int(a[2]);  (* prints 1 *)
  Show.Int(a[3]);  (* prints 4 *)
  n := 0;
  SYSTEM.COPY(SYSTEM.ADR(a), SYSTEM.ADR(a[3]), n);
  Show.Int(a[3])  (* prints 4 *)
END Copy.
