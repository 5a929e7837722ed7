(* A pointer can be tested against a record type. *)
MODULE RecordTypeForPointer;
  IMPORT Show;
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
  circle.radius := 2;
  shape := circle;
  Show.Bool(shape IS CircleDesc);  (* prints TRUE *)
  Show.Int(shape(CircleDesc).radius)  (* prints 2 *)
END RecordTypeForPointer.
