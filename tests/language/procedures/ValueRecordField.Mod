(* A record passed by value is read-only. *)
MODULE ValueRecordField;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;

  PROCEDURE Clear(base: ShapeDesc);
  BEGIN
    base.id := 0  (* error read-only *)
  END Clear;
END ValueRecordField.
