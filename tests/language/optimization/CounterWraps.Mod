(* A counter whose limit is the largest INTEGER wraps, so it does not prove an index natural. *)
MODULE CounterWraps;
  VAR a: ARRAY 4 OF INTEGER;

  PROCEDURE Count*(limit: INTEGER);
    VAR i: INTEGER;
  BEGIN
    FOR i := 0 TO limit BY 40000000H DO
      IF i < 4 THEN a[i] := 1 END  (* trap 1 *)
    END
  END Count;

BEGIN
  Count(7FFFFFFFH)
END CounterWraps.
