(* A pointer that holds NIL passes every type test. *)
MODULE NilIsEverything;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR shape: Shape;
BEGIN
  shape := NIL;
  Show.Bool(shape IS Circle)  (* prints TRUE *)
END NilIsEverything.
