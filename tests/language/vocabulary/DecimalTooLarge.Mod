(* Decimal numbers stop at 2147483647. *)
MODULE DecimalTooLarge;
  VAR i: INTEGER;
BEGIN
  i := 2147483648  (* error large *)
END DecimalTooLarge.
