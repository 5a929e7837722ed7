(* The fields of an extension need a guard. *)
MODULE FieldOfExtension;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    shape: Shape;
    circle: Circle;
BEGIN
  NEW(circle);
  shape := circle;
  shape.radius := 1  (* error radius *)
END FieldOfExtension.
