(* A loop that runs to the length itself keeps its index check. *)
MODULE OnePastTheEnd;
  VAR row: ARRAY 3 OF INTEGER; visit: PROCEDURE (VAR a: ARRAY OF INTEGER);

  PROCEDURE Clear(VAR a: ARRAY OF INTEGER);
    VAR i: INTEGER;
  BEGIN
    FOR i := 0 TO LEN(a) DO a[i] := 0 END  (* trap 1 *)
  END Clear;

BEGIN
  visit := Clear;
  visit(row)
END OnePastTheEnd.
