(* A sign stands only at the start of a simple expression. *)
MODULE SignAfterOperator;
  VAR i: INTEGER;
BEGIN
  i := 2 * -3  (* error parenthes *)
END SignAfterOperator.
