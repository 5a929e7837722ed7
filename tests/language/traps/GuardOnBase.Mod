(* A guard fails for the base type. *)
MODULE GuardOnBase;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    shape: Shape;
    circle: Circle;
BEGIN
  NEW(shape);
  circle := shape(Circle)  (* trap 2 *)
END GuardOnBase.
