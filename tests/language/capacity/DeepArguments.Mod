(* The last of eleven arguments may need many registers. *)
MODULE DeepArguments;
  IMPORT Show;
  VAR i, n: INTEGER;

  PROCEDURE Ends(a, b, c, d, e, f, g, h, i, j, k: INTEGER): INTEGER;
    RETURN a * 1000 + j * 100 + k
  END Ends;

BEGIN
  i := 1;
  n := Ends(i, i, i, i, i, i, i, i, i, i, i * 2 + (i * 2 + (i * 2 + (i * 2 + (i * 2 + (i * 2 +
    (i * 2 + (i * 2 + (i)))))))));
  Show.Int(n)  (* prints 1117 *)
END DeepArguments.
