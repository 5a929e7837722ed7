(* An open array may straddle the eleventh word, and any kind of parameter may follow. *)
MODULE SplitArgument;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    i, j: INTEGER;
    round: CircleDesc;

  PROCEDURE Run(a, b, c, d, e, f: ARRAY OF CHAR; VAR base: ShapeDesc; low: BYTE; VAR n:
    INTEGER);
  BEGIN
    Show.String(f);  (* prints "sixth" *)
    Show.Int(LEN(f));  (* prints 6 *)
    Show.Bool(base IS CircleDesc);  (* prints TRUE *)
    n := low
  END Run;

BEGIN
  i := 257;
  Run("1", "2", "3", "4", "5", "sixth", round, i, j);
  Show.Int(j)  (* prints 1 *)
END SplitArgument.
