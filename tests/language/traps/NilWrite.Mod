(* A field of NIL cannot be written. *)
MODULE NilWrite;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;
BEGIN
  shape := NIL;
  shape.id := 1  (* trap 4 *)
END NilWrite.
