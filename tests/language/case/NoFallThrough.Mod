(* An arm that changes the variable does not start another. *)
MODULE NoFallThrough;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 1;
  CASE i OF
    1: i := 2
  | 2: i := 3
  END;
  Show.Int(i)  (* prints 2 *)
END NoFallThrough.
