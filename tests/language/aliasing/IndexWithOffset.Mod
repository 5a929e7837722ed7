(* An index with a positive constant in it can still name the first element. *)
MODULE IndexWithOffset;
  IMPORT Show;
  VAR row: ARRAY 8 OF INTEGER;

  PROCEDURE Overwrite*(i: INTEGER): INTEGER;
  BEGIN
    row[0] := 1;
    row[i + 3] := 2
    RETURN row[0]
  END Overwrite;

BEGIN
  Show.Int(Overwrite(0));  (* prints 1 *)
  Show.Int(Overwrite(row[3] - 5))  (* prints 2 *)
END IndexWithOffset.
