(* Only the first dimension need be open. *)
MODULE OpenOfFixedRows;
  IMPORT Show;
  TYPE Row = ARRAY 3 OF INTEGER;
  VAR rows: ARRAY 2 OF Row;

  PROCEDURE Corner(rows: ARRAY OF Row): INTEGER;
    RETURN rows[LEN(rows) - 1, 2]
  END Corner;

BEGIN
  rows[1, 2] := 12;
  Show.Int(Corner(rows))  (* prints 12 *)
END OpenOfFixedRows.
