(* Variables that trade their values in a loop keep them across the calls in it. *)
MODULE RotatedVariables;
  IMPORT Show;

  PROCEDURE Rotate*(a, b, c, rounds: INTEGER);
    VAR t: INTEGER;
  BEGIN
    WHILE rounds > 0 DO
      Show.Int(rounds);  (* prints 2, 1 *)
      t := a;
      a := b;
      b := c;
      c := t;
      DEC(rounds)
    END;
    Show.Int(0);  (* prints 0 *)
    Show.Int(100 * a + 10 * b + c)  (* prints 312 *)
  END Rotate;

  PROCEDURE Part*(start, rounds: INTEGER);
    VAR low, high: INTEGER;
  BEGIN
    low := start;
    high := start;
    REPEAT
      Show.Int(rounds);  (* prints 3, 2, 1 *)
      IF ODD(rounds) THEN DEC(low) ELSE INC(high) END;
      DEC(rounds)
    UNTIL rounds = 0;
    Show.Int(0);  (* prints 0 *)
    Show.Int(10 * low + high)  (* prints 36 *)
  END Part;

  PROCEDURE Lag*(n: INTEGER);
    VAR old: INTEGER;
  BEGIN
    REPEAT
      old := n;
      n := n * n;
      Show.Int(0);
      Show.Int(n - old)  (* prints 0, 2, 0, 12 *)
    UNTIL n > 10
  END Lag;

BEGIN
  Rotate(1, 2, 3, 2);
  Part(5, 3);
  Lag(2)
END RotatedVariables.
