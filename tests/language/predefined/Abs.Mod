(* ABS of an integer. *)
MODULE Abs;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := -5;
  Show.Int(ABS(i));  (* prints 5 *)
  Show.Int(ABS(-i));  (* prints 5 *)
  Show.Int(ABS(i + 5))  (* prints 0 *)
END Abs.
