(* Pointers are compared only if one type extends the other. *)
MODULE ComparedSiblings;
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
    square: Square;
BEGIN
  ok := circle = square  (* error Square *)
END ComparedSiblings.
