(* The target of an assignment is found before the value. *)
MODULE TargetFirst;
  IMPORT Show;
  VAR
    i: INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Bump(): INTEGER;
  BEGIN
    INC(i)
    RETURN 7
  END Bump;

BEGIN
  a[0] := 0;
  a[1] := 0;
  i := 0;
  a[i] := Bump();
  Show.Int(a[0]);  (* prints 7 *)
  Show.Int(a[1])  (* prints 0 *)
END TargetFirst.
