(* Locals start anew in each call, also one that is inlined or that became the round of a loop. *)
MODULE EachCall;
  IMPORT Show;
  TYPE Pair = RECORD x, y: INTEGER END;
  VAR i, sum: INTEGER;

  PROCEDURE Count(step: INTEGER): INTEGER;
    VAR n: INTEGER; pair: Pair;
  BEGIN
    INC(n, step);
    INC(pair.y, step)
    RETURN n + pair.y
  END Count;

  PROCEDURE Down(depth: INTEGER);
    VAR n: INTEGER;
  BEGIN
    INC(n);
    INC(sum, n);
    IF depth > 1 THEN Down(depth - 1) END
  END Down;

BEGIN
  FOR i := 1 TO 3 DO INC(sum, Count(i)) END;
  Show.Int(sum);  (* prints 12 *)
  sum := 0;
  Down(5);
  Show.Int(sum)  (* prints 5 *)
END EachCall.
