(** Work whose calls and cycles are known. The tests name its lines. *)
MODULE Work;
  VAR
    product: INTEGER;
    step, other: PROCEDURE (depth: INTEGER);

  PROCEDURE Square(depth: INTEGER);
  BEGIN
    product := depth * depth
  END Square;

  PROCEDURE Even(depth: INTEGER);
  BEGIN
    IF depth > 0 THEN other(depth - 1) ELSE step(depth) END
  END Even;

  PROCEDURE Odd(depth: INTEGER);
  BEGIN
    Even(depth - 1)
  END Odd;

  PROCEDURE Loop*;
    VAR round: INTEGER;
  BEGIN
    FOR round := 1 TO 5000 DO step(round) END
  END Loop;

  PROCEDURE Recur*;
  BEGIN
    other := Even;
    other(0);
    other := Odd;
    other(399)
  END Recur;

  PROCEDURE Fail*;
  BEGIN
    step(2);
    ASSERT(product = 0)
  END Fail;

BEGIN
  step := Square
END Work.
