(* A guard lets NIL pass. *)
MODULE GuardLetsNilPass;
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
  shape := NIL;
  circle := shape(Circle);
  Show.Bool(circle = NIL)  (* prints TRUE *)
END GuardLetsNilPass.
