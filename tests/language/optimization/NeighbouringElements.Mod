(* Elements on both sides of a counter, and products with it, are right in each round and behind the loop. *)
MODULE NeighbouringElements;
  IMPORT Show;
  VAR a: ARRAY 6 OF INTEGER; smooth: PROCEDURE (factor: INTEGER);

  PROCEDURE Smooth(factor: INTEGER);
    VAR i, last: INTEGER;
  BEGIN
    FOR i := 0 TO 5 DO a[i] := (10 - i) * factor END;
    FOR i := 1 TO 4 DO
      a[i] := a[i + 1] - a[i - 1];
      last := i * factor
    END;
    FOR i := 0 TO 5 DO Show.Int(a[i]) END;  (* prints 30, -6, 27, -9, 24, 15 *)
    Show.Int(last)  (* prints 12 *)
  END Smooth;

BEGIN
  smooth := Smooth;
  smooth(3)
END NeighbouringElements.
