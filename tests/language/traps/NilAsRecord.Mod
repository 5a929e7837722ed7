(* The record of NIL cannot be passed. *)
MODULE NilAsRecord;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;

  PROCEDURE Ignore(VAR base: ShapeDesc);
  END Ignore;

BEGIN
  shape := NIL;
  Ignore(shape^)  (* trap 4 *)
END NilAsRecord.
