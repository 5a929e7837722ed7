(* The tested type must extend the static one. *)
MODULE TestOfUnrelated;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Square = POINTER TO SquareDesc;
    SquareDesc = RECORD (ShapeDesc) side: INTEGER END;
  VAR
    ok: BOOLEAN;
    circle: Circle;
BEGIN
  ok := circle IS Square  (* error extension *)
END TestOfUnrelated.
