(* A pointer that has lost its arm's type cannot take a record of that type. *)
MODULE LostTypeCopiedTo;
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
    shape^ := circle^  (* trap 2 *)
  END
END LostTypeCopiedTo.
