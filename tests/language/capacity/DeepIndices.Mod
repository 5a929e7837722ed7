(* Indices nest deeply. *)
MODULE DeepIndices;
  IMPORT Show;
  VAR
    i, n: INTEGER;
    a: ARRAY 4 OF INTEGER;
BEGIN
  FOR i := 0 TO 3 DO
    a[i] := (i + 1) MOD 4
  END;
  n := a[a[a[a[a[a[a[a[a[a[a[a[a[a[a[a[a[a[0]]]]]]]]]]]]]]]]]];
  Show.Int(n)  (* prints 2 *)
END DeepIndices.
