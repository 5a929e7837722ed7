(* A base record cannot be passed for its extension. *)
MODULE BaseForVarExtension;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR base: ShapeDesc;

  PROCEDURE Grow(VAR round: CircleDesc);
  END Grow;

BEGIN
  Grow(base)  (* error CircleDesc *)
END BaseForVarExtension.
