(* A frame may exceed 64 KiB. The stack is smaller, so the test lifts its limit and borrows the
   free memory below it. *)
MODULE LargeFrame;
  IMPORT SYSTEM, Show;
  CONST StackLimit = 28;
  VAR
    limit: INTEGER;
    n: INTEGER;

  PROCEDURE Set(VAR n: INTEGER);
  BEGIN
    n := 3
  END Set;

  PROCEDURE Sum(given: INTEGER): INTEGER;
    VAR
      first: INTEGER;
      block: ARRAY 17000 OF INTEGER;
      last: INTEGER;
  BEGIN
    first := 1000;
    block[given] := 200;
    block[0] := 10;
    Set(last)
    RETURN first + block[16999] + block[0] + last
  END Sum;

BEGIN
  SYSTEM.GET(StackLimit, limit);
  SYSTEM.PUT(StackLimit, 0);
  n := Sum(16999);
  SYSTEM.PUT(StackLimit, limit);
  Show.Int(n)  (* prints 1213 *)
END LargeFrame.
