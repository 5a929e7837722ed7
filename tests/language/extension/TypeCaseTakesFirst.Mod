(* The first arm that matches is the only one to run. *)
MODULE TypeCaseTakesFirst;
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
  CASE shape OF
    Circle: Show.Int(1)  (* prints 1 *)
  | Shape: Show.Int(2)
  END
END TypeCaseTakesFirst.
