(* In each arm the variable has the type of the label. *)
MODULE TypeCase;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Square = POINTER TO SquareDesc;
    SquareDesc = RECORD (ShapeDesc) side: INTEGER END;
  VAR
    shape: Shape;
    circle: Circle;
    square: Square;

  PROCEDURE Size(shape: Shape): INTEGER;
    VAR size: INTEGER;
  BEGIN
    size := -1;
    CASE shape OF
      Circle: size := shape.radius
    | Square: size := shape.side
    END
    RETURN size
  END Size;

BEGIN
  NEW(circle);
  circle.radius := 2;
  NEW(square);
  square.side := 3;
  NEW(shape);
  Show.Int(Size(circle));  (* prints 2 *)
  Show.Int(Size(square));  (* prints 3 *)
  Show.Int(Size(shape))  (* prints -1 *)
END TypeCase.
