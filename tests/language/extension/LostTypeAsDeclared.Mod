(* A pointer that has lost its arm's type can still be used as what it was declared. *)
MODULE LostTypeAsDeclared;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    shape, plain: Shape;
    circle: Circle;

  PROCEDURE Swap;
  BEGIN
    shape := plain
  END Swap;

  PROCEDURE Take(it: Shape; VAR record: ShapeDesc);
  BEGIN
    Show.Int(it.id + record.id)
  END Take;

BEGIN
  NEW(plain);
  NEW(circle);
  shape := circle;
  CASE shape OF Circle:
    Swap;
    shape.id := 3;
    Take(shape, shape^);  (* prints 6 *)
    plain^ := shape^;
    plain := shape;
    Show.Int(ORD(shape = plain));  (* prints 1 *)
    Show.Int(ORD(shape IS Circle));  (* prints 0 *)
    CASE shape OF Circle: Show.Int(9) END;
    shape := circle;
    Show.Int(shape.radius)  (* prints 0 *)
  END
END LostTypeAsDeclared.
