(* A base pointer needs a guard to be assigned to an extension. *)
MODULE BaseIntoExtension;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    shape: Shape;
    circle: Circle;
BEGIN
  circle := shape  (* error Circle *)
END BaseIntoExtension.
