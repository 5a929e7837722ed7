(* INC reads its variable after the amount. *)
MODULE IncReadsLast;
  IMPORT Show;
  VAR n: INTEGER;

  PROCEDURE Reset(): INTEGER;
  BEGIN
    n := 100
    RETURN 1
  END Reset;

BEGIN
  n := 0;
  INC(n, Reset());
  Show.Int(n)  (* prints 101 *)
END IncReadsLast.
