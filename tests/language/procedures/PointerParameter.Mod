(* A pointer passed by value can be assigned to. *)
MODULE PointerParameter;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;

  PROCEDURE Drop(shape: Shape);
  BEGIN
    shape.id := 1;
    shape := NIL
  END Drop;

BEGIN
  NEW(shape);
  Drop(shape);
  Show.Int(shape.id)  (* prints 1 *)
END PointerParameter.
