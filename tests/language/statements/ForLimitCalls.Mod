(* A function in the limit is called for each test. *)
MODULE ForLimitCalls;
  IMPORT Show;
  VAR i, n: INTEGER;

  PROCEDURE Limit(): INTEGER;
  BEGIN
    INC(n)
    RETURN 2
  END Limit;

BEGIN
  n := 0;
  FOR i := 1 TO Limit() DO
  END;
  Show.Int(n)  (* prints 3 *)
END ForLimitCalls.
