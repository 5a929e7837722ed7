(* An open array has the length of its argument, also when it is passed on. *)
MODULE OpenParameter;
  IMPORT Show;
  VAR
    a: ARRAY 4 OF INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Last(values: ARRAY OF INTEGER): INTEGER;
    RETURN values[LEN(values) - 1]
  END Last;

  PROCEDURE Relay(VAR values: ARRAY OF INTEGER): INTEGER;
    RETURN Last(values)
  END Relay;

BEGIN
  a[3] := 4;
  grid[1, 2] := 3;
  Show.Int(Relay(a));  (* prints 4 *)
  Show.Int(Relay(grid[1]))  (* prints 3 *)
END OpenParameter.
