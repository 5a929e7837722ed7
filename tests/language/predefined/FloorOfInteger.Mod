(* FLOOR takes a REAL. *)
MODULE FloorOfInteger;
  VAR i: INTEGER;
BEGIN
  i := FLOOR(i)  (* error REAL *)
END FloorOfInteger.
