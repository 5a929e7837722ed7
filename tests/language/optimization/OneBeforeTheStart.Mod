(* A falling counter that passes 0 keeps its index check. *)
MODULE OneBeforeTheStart;
  VAR a: ARRAY 8 OF INTEGER;

  PROCEDURE Shift*;
    VAR i: INTEGER;
  BEGIN
    FOR i := 7 TO 0 BY -1 DO
      a[i] := a[i - 1]  (* trap 1 *)
    END
  END Shift;

BEGIN
  Shift
END OneBeforeTheStart.
