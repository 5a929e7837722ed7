(* PACK takes a REAL. *)
MODULE PackOfInteger;
  VAR i: INTEGER;
BEGIN
  PACK(i, 1)  (* error REAL *)
END PackOfInteger.
