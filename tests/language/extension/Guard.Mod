(* A guard opens the fields of the extension for reading and writing. *)
MODULE Guard;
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
  shape := circle;
  shape(Circle).radius := 5;
  Show.Int(circle.radius);  (* prints 5 *)
  circle := NIL;
  circle := shape(Circle);
  Show.Int(circle.radius)  (* prints 5 *)
END Guard.
