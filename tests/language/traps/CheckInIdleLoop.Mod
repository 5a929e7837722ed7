(* A check in a loop that runs no round does not trap. *)
MODULE CheckInIdleLoop;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;

  PROCEDURE Sum(shape: Shape; count, divisor: INTEGER): INTEGER;
    VAR i, sum: INTEGER;
  BEGIN
    sum := 0;
    FOR i := 1 TO count DO
      sum := sum + shape.id + 100 DIV divisor
    END
    RETURN sum
  END Sum;

BEGIN
  Show.Int(Sum(NIL, 0, 0))  (* prints 0 *)
END CheckInIdleLoop.
