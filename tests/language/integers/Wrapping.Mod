(* Overflow wraps silently. *)
MODULE Wrapping;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 2147483647;
  Show.Int(i + 1);  (* prints -2147483648 *)
  Show.Int(i * 2);  (* prints -2 *)
  Show.Int(i * i);  (* prints 1 *)
  INC(i);
  Show.Int(i - 1);  (* prints 2147483647 *)
  Show.Int(-i);  (* prints -2147483648 *)
  Show.Int(ABS(i))  (* prints -2147483648 *)
END Wrapping.
