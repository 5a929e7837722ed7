(* A product with a constant wraps like one with a variable. *)
MODULE ProductsWithConstants;
  IMPORT Show;
  VAR times: PROCEDURE (x, y: INTEGER): INTEGER;

  PROCEDURE Times(x, y: INTEGER): INTEGER;
    RETURN x * y
  END Times;

  PROCEDURE Compare;
    VAR x, round, equal: INTEGER;
  BEGIN
    x := 1;
    equal := 0;
    FOR round := 1 TO 20 DO
      x := times(x, 69069) + 1;
      INC(equal, ORD(x * 3 = times(x, 3)) + ORD(x * (-1) = times(x, -1)) + ORD(x * (-12) = times(x, -12)));
      INC(equal, ORD(x * 1021 = times(x, 1021)) + ORD(x * 7FFFFFFEH = times(x, 7FFFFFFEH)));
      INC(equal, ORD(x * 80000000H = times(x, 80000000H)) + ORD(x * 80000001H = times(x, 80000001H)))
    END;
    Show.Int(equal)  (* prints 140 *)
  END Compare;

BEGIN
  times := Times;
  Compare
END ProductsWithConstants.
