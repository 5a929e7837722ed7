(* The limit is evaluated again for each round. *)
MODULE ForLimitChanges;
  IMPORT Show;
  VAR i, n: INTEGER;
BEGIN
  n := 10;
  FOR i := 1 TO n DO
    n := n - 3;
    Show.Int(i)  (* prints 1, 2, 3 *)
  END
END ForLimitChanges.
