(* H holds the remainder right after DIV. *)
MODULE Remainder;
  IMPORT SYSTEM, Show;
  VAR i, j: INTEGER;
BEGIN
  i := 100;
  i := i DIV 29;
  j := SYSTEM.H(0);
  Show.Int(i);  (* prints 3 *)
  Show.Int(j)  (* prints 13 *)
END Remainder.
