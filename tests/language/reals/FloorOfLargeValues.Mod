(* FLOOR is right over the whole range of INTEGER. *)
MODULE FloorOfLargeValues;
  IMPORT Show;
  VAR x: REAL;
BEGIN
  x := 8388607.5;
  Show.Int(FLOOR(-x));  (* prints -8388608 *)
  x := 16777216.0;
  Show.Int(FLOOR(x));  (* prints 16777216 *)
  x := 1.0E9;
  Show.Int(FLOOR(x));  (* prints 1000000000 *)
  Show.Int(FLOOR(-x));  (* prints -1000000000 *)
  x := 2147483520.0;
  Show.Int(FLOOR(x));  (* prints 2147483520 *)
  x := -2147483648.0;
  Show.Int(FLOOR(x))  (* prints -2147483648 *)
END FloorOfLargeValues.
