(* NEW takes any pointer variable. *)
MODULE NewThroughParameter;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    shapes: ARRAY 2 OF Shape;
    i: INTEGER;

  PROCEDURE Make(VAR shape: Shape);
  BEGIN
    NEW(shape);
    shape.id := 9
  END Make;

BEGIN
  i := 1;
  Make(shapes[i]);
  Show.Int(shapes[1].id)  (* prints 9 *)
END NewThroughParameter.
