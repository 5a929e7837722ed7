(* A guard on a VAR record is checked. *)
MODULE GuardOnRecord;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR base: ShapeDesc;

  PROCEDURE Grow(VAR base: ShapeDesc);
  BEGIN
    base(CircleDesc).radius := 1  (* trap 2 *)
  END Grow;

BEGIN
  Grow(base)
END GuardOnRecord.
