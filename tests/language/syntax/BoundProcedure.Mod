(* Procedures are not bound to types. *)
MODULE BoundProcedure;
  TYPE Point = RECORD x: INTEGER END;
  PROCEDURE (VAR point: Point) Clear;  (* error type-bound *)
  END Clear;
END BoundProcedure.
