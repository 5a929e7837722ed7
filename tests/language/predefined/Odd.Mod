(* ODD of negative numbers too. *)
MODULE Odd;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  FOR i := -2 TO 1 DO
    Show.Bool(ODD(i))  (* prints FALSE, TRUE, FALSE, TRUE *)
  END
END Odd.
