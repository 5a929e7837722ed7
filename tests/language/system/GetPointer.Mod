(* GET and PUT move pointers. *)
MODULE GetPointer;
  IMPORT SYSTEM, Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    i: INTEGER;
    shape, other: Shape;
BEGIN
  NEW(shape);
  SYSTEM.PUT(SYSTEM.ADR(i), shape);
  SYSTEM.GET(SYSTEM.ADR(i), other);
  Show.Bool(other = shape);  (* prints TRUE *)
  Show.Bool(i = SYSTEM.ADR(shape^))  (* prints TRUE *)
END GetPointer.
