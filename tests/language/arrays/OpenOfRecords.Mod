(* An open array of records whose size is no power of two. *)
MODULE OpenOfRecords;
  IMPORT Show;
  TYPE Point = RECORD x, y, z: INTEGER END;
  VAR points: ARRAY 3 OF Point;

  PROCEDURE Number(VAR points: ARRAY OF Point);
    VAR i: INTEGER;
  BEGIN
    FOR i := 0 TO LEN(points) - 1 DO
      points[i].z := i + 1
    END
  END Number;

BEGIN
  Number(points);
  Show.Int(points[2].z)  (* prints 3 *)
END OpenOfRecords.
