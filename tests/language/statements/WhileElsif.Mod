(* The loop goes on until no guard holds. *)
MODULE WhileElsif;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 84;
  j := 36;
  WHILE i > j DO
    i := i - j
  ELSIF j > i DO
    j := j - i
  END;
  Show.Int(i)  (* prints 12 *)
END WhileElsif.
