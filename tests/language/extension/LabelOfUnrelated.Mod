(* A type label extends the type of the variable. *)
MODULE LabelOfUnrelated;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Square = POINTER TO SquareDesc;
    SquareDesc = RECORD (ShapeDesc) side: INTEGER END;
  VAR
    i: INTEGER;
    circle: Circle;
BEGIN
  CASE circle OF
    Square: i := 1  (* error extension *)
  END
END LabelOfUnrelated.
