(* IS holds for the dynamic type and its ancestors. *)
MODULE TypeTest;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Square = POINTER TO SquareDesc;
    SquareDesc = RECORD (ShapeDesc) side: INTEGER END;
    Ring = POINTER TO RECORD (CircleDesc) END;
  VAR
    ring: Ring;
    shape: Shape;
    circle: Circle;
BEGIN
  NEW(ring);
  shape := ring;
  Show.Bool(shape IS Shape);  (* prints TRUE *)
  Show.Bool(shape IS Circle);  (* prints TRUE *)
  Show.Bool(shape IS Ring);  (* prints TRUE *)
  Show.Bool(shape IS Square);  (* prints FALSE *)
  NEW(circle);
  Show.Bool(circle IS Ring)  (* prints FALSE *)
END TypeTest.
