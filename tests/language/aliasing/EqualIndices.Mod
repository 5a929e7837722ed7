(* Two indices may be equal. *)
MODULE EqualIndices;
  IMPORT Show;
  VAR a: ARRAY 4 OF INTEGER;

  PROCEDURE Run(i, j: INTEGER);
  BEGIN
    a[i] := 1;
    a[j] := 2;
    Show.Int(a[i])  (* prints 2, 1 *)
  END Run;

BEGIN
  Run(3, 3);
  Run(0, 1)
END EqualIndices.
