(* The length of a fixed array is a constant. *)
MODULE LengthAsConstant;
  IMPORT Show;
  VAR
    first: ARRAY 5 OF CHAR;
    second: ARRAY 2 * LEN(first) OF CHAR;
BEGIN
  Show.Int(LEN(second))  (* prints 10 *)
END LengthAsConstant.
