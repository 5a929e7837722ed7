(* An assigned string fills its last word with 0X, and leaves the words behind it alone. *)
MODULE LastWordFilled;
  IMPORT Show;
  VAR text: ARRAY 8 OF CHAR;
BEGIN
  text := "abcdefg";
  text := "xy";
  Show.Int(ORD(text[3]));  (* prints 0 *)
  Show.Int(ORD(text[4]))  (* prints 101 *)
END LastWordFilled.
