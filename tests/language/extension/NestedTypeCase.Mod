(* An inner CASE narrows the type further. *)
MODULE NestedTypeCase;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Ring = POINTER TO RECORD (CircleDesc) hole: INTEGER END;
  VAR
    ring: Ring;
    shape: Shape;
BEGIN
  NEW(ring);
  ring.hole := 1;
  ring.radius := 2;
  shape := ring;
  CASE shape OF
    Circle:
      CASE shape OF
        Ring: Show.Int(shape.hole)  (* prints 1 *)
      END;
      Show.Int(shape.radius)  (* prints 2 *)
  END
END NestedTypeCase.
