(* A VAR pointer takes its own type only, or the callee could store a base in it. *)
MODULE ExtensionForVarPointer;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR circle: Circle;

  PROCEDURE Make(VAR shape: Shape);
  BEGIN
    NEW(shape)
  END Make;

BEGIN
  Make(circle)  (* error Circle *)
END ExtensionForVarPointer.
