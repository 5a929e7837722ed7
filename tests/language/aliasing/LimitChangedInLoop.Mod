(* A store in a loop may change the loop's limit. *)
MODULE LimitChangedInLoop;
  IMPORT Show;
  VAR a: ARRAY 4 OF INTEGER;

  PROCEDURE Clear(VAR values: ARRAY OF INTEGER; VAR last: INTEGER);
    VAR i: INTEGER;
  BEGIN
    FOR i := 0 TO last DO
      values[i] := 0
    END;
    Show.Int(i)  (* prints 2 *)
  END Clear;

BEGIN
  a[1] := 3;
  Clear(a, a[1])
END LimitChangedInLoop.
