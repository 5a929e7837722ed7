(* The type of a label holds in its arm only. *)
MODULE NarrowedAfterCase;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR shape: Shape;
BEGIN
  CASE shape OF
    Circle: shape.radius := 1
  END;
  shape.radius := 2  (* error radius *)
END NarrowedAfterCase.
