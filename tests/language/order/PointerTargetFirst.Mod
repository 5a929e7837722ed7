(* The pointer in a target is followed before the value is computed. *)
MODULE PointerTargetFirst;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape, other: Shape;

  PROCEDURE Replace(): INTEGER;
  BEGIN
    NEW(shape)
    RETURN 7
  END Replace;

BEGIN
  NEW(shape);
  other := shape;
  shape.id := Replace();
  Show.Int(other.id);  (* prints 7 *)
  Show.Int(shape.id)  (* prints 0 *)
END PointerTargetFirst.
