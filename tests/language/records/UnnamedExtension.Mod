(* A variable of an unnamed extension has a dynamic type. *)
MODULE UnnamedExtension;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Square = POINTER TO SquareDesc;
    SquareDesc = RECORD (ShapeDesc) side: INTEGER END;
  VAR ring: RECORD (CircleDesc) hole: INTEGER END;

  PROCEDURE Tell(VAR base: ShapeDesc);
  BEGIN
    Show.Bool(base IS CircleDesc);  (* prints TRUE *)
    Show.Bool(base IS SquareDesc)  (* prints FALSE *)
  END Tell;

BEGIN
  Tell(ring)
END UnnamedExtension.
