(* A function cannot return a record. *)
MODULE RecordResult;
  TYPE Point = RECORD x: INTEGER END;
  VAR origin: Point;

  PROCEDURE Origin(): Point;  (* error record *)
    RETURN origin
  END Origin;
END RecordResult.
