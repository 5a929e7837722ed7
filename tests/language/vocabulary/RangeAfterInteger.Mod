(* The two dots of a range do not make the number before them a REAL. *)
MODULE RangeAfterInteger;
  IMPORT Show;
BEGIN
  Show.Set({1..3})  (* prints {1 2 3} *)
END RangeAfterInteger.
