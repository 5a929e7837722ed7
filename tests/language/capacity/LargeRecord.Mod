(* Fields may lie beyond 64 KiB. *)
MODULE LargeRecord;
  IMPORT Show;
  VAR
    big: POINTER TO RECORD block: ARRAY 70000 OF BYTE; last: INTEGER END;
    i: INTEGER;

  PROCEDURE Set(VAR n: INTEGER);
  BEGIN
    n := 3
  END Set;

BEGIN
  NEW(big);
  Set(big.last);
  i := 69999;
  big.block[i] := 7;
  Show.Int(big.last);  (* prints 3 *)
  Show.Int(big.block[69999])  (* prints 7 *)
END LargeRecord.
