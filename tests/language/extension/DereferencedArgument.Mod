(* A record behind a pointer is passed with its dynamic type. *)
MODULE DereferencedArgument;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    shape: Shape;
    circle: Circle;

  PROCEDURE IsCircle(VAR base: ShapeDesc): BOOLEAN;
    RETURN base IS CircleDesc
  END IsCircle;

BEGIN
  NEW(circle);
  shape := circle;
  Show.Bool(IsCircle(shape^))  (* prints TRUE *)
END DereferencedArgument.
