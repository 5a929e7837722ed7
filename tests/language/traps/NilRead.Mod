(* A field of NIL cannot be read. *)
MODULE NilRead;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    n: INTEGER;
    shape: Shape;
BEGIN
  shape := NIL;
  n := shape.id  (* trap 4 *)
END NilRead.
