(* The square of a counter is right before and after its step, and behind the loop. *)
MODULE SquareOfCounter;
  IMPORT Show;
  VAR sum: PROCEDURE (first: INTEGER);

  PROCEDURE Sum(first: INTEGER);
    VAR d, total: INTEGER;
  BEGIN
    d := first;
    total := 0;
    WHILE d * d <= 100 DO
      INC(total, d * d);
      INC(d, 3)
    END;
    Show.Int(total);  (* prints 159 *)
    Show.Int(d * d)   (* prints 121 *)
  END Sum;

BEGIN
  sum := Sum;
  sum(-7)
END SquareOfCounter.
