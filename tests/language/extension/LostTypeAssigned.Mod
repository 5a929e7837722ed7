(* A pointer that has lost its arm's type cannot be assigned to a variable of that type. *)
MODULE LostTypeAssigned;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    shape, plain: Shape;
    circle: Circle;

  PROCEDURE Swap;
  BEGIN
    shape := plain
  END Swap;

BEGIN
  NEW(plain);
  NEW(circle);
  shape := circle;
  CASE shape OF Circle:
    Show.Int(shape.radius);  (* prints 0 *)
    Swap;
    circle := (shape)  (* trap 2 *)
  END
END LostTypeAssigned.
