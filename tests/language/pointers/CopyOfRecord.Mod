(* Assigning through the arrow copies the record, not the pointer. *)
MODULE CopyOfRecord;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape, other: Shape;
BEGIN
  NEW(shape);
  NEW(other);
  shape.id := 1;
  other^ := shape^;
  shape.id := 2;
  Show.Int(other.id)  (* prints 1 *)
END CopyOfRecord.
