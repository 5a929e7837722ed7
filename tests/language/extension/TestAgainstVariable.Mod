(* IS needs a type on its right. *)
MODULE TestAgainstVariable;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    ok: BOOLEAN;
    shape: Shape;
    circle: Circle;
BEGIN
  ok := shape IS circle  (* error type *)
END TestAgainstVariable.
