(* An inner CASE has labels of its own. *)
MODULE Nested;
  IMPORT Show;
  VAR i, j, n: INTEGER;
BEGIN
  i := 1;
  j := 0;
  CASE i OF
    0: n := 1
  | 1:
      CASE j OF
        0: n := 2
      | 1: n := 3
      END
  END;
  Show.Int(n)  (* prints 2 *)
END Nested.
