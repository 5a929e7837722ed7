(* Pending REAL values are kept too. *)
MODULE DeepReals;
  IMPORT Show;
  VAR x, y: REAL;
BEGIN
  x := 1.0;
  y := x * 1.0 + (x * 2.0 + (x * 3.0 + (x * 4.0 + (x * 5.0 + (x * 6.0 + (x * 7.0 + (x * 8.0 + (x
    * 9.0 + (x * 10.0 + (x * 11.0 + (x * 12.0 + (x * 13.0 + (x * 14.0 + (x * 15.0 + (x * 16.0 +
    (x))))))))))))))));
  Show.Int(FLOOR(y))  (* prints 137 *)
END DeepReals.
