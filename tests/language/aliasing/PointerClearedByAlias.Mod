(* A pointer must be checked again after a store that may change it. *)
MODULE PointerClearedByAlias;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;

  PROCEDURE Run(VAR alias: Shape);
  BEGIN
    shape.id := 1;
    alias := NIL;
    shape.id := 2  (* trap 4 *)
  END Run;

BEGIN
  NEW(shape);
  Run(shape)
END PointerClearedByAlias.
