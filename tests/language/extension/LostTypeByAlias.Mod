(* A VAR parameter loses its arm's type also without a call, and after an inner CASE. *)
MODULE LostTypeByAlias;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    shape, plain: Shape;
    circle: Circle;

  PROCEDURE Use(VAR it: Shape);
  BEGIN
    CASE it OF Circle:
      CASE it OF Circle: Show.Int(it.radius) END;  (* prints 0 *)
      shape := plain;
      it.radius := 1  (* trap 2 *)
    END
  END Use;

BEGIN
  NEW(plain);
  NEW(circle);
  shape := circle;
  Use(shape)
END LostTypeByAlias.
