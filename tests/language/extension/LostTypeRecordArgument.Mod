(* A pointer that has lost its arm's type cannot pass its record as one of that type. *)
MODULE LostTypeRecordArgument;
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

  PROCEDURE Take(it: CircleDesc);
  BEGIN
    Show.Int(0)
  END Take;

BEGIN
  NEW(plain);
  NEW(circle);
  shape := circle;
  CASE shape OF Circle:
    Show.Int(shape.radius);  (* prints 0 *)
    Swap;
    Take(shape^)  (* trap 2 *)
  END
END LostTypeRecordArgument.
