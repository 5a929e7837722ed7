(* A field of NIL cannot be passed. *)
MODULE NilFieldAsVar;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;

  PROCEDURE Ignore(VAR n: INTEGER);
  END Ignore;

BEGIN
  shape := NIL;
  Ignore(shape.id)  (* trap 4 *)
END NilFieldAsVar.
