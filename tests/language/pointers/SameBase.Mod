(* Pointer types with one base are compatible. *)
MODULE SameBase;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Handle = POINTER TO ShapeDesc;
  VAR
    handle: Handle;
    shape: Shape;
BEGIN
  NEW(handle);
  handle.id := 5;
  shape := handle;
  Show.Int(shape.id)  (* prints 5 *)
END SameBase.
