(* A computed range as the second operand leaves the first intact. *)
MODULE RangeAsOperand;
  IMPORT Show;
  VAR
    i: INTEGER;
    s: SET;
BEGIN
  s := {0 .. 11};
  i := 2;
  Show.Set(s - {i .. i + 7})  (* prints {0 1 10 11} *)
END RangeAsOperand.
