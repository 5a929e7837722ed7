(* A pointer can be compared with one to an extension, on either side. *)
MODULE ComparedWithExtension;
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
  Show.Bool(shape = circle);  (* prints TRUE *)
  Show.Bool(circle # shape)  (* prints FALSE *)
END ComparedWithExtension.
