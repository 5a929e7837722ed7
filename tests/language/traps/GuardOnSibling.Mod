(* A guard fails for another extension. *)
MODULE GuardOnSibling;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Square = POINTER TO SquareDesc;
    SquareDesc = RECORD (ShapeDesc) side: INTEGER END;
  VAR
    shape: Shape;
    square: Square;
BEGIN
  NEW(square);
  shape := square;
  shape(Circle).radius := 1  (* trap 2 *)
END GuardOnSibling.
