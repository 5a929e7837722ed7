(* A record is no pointer. *)
MODULE RecordForPointer;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    shape: Shape;
    base: ShapeDesc;
BEGIN
  shape := base  (* error ShapeDesc *)
END RecordForPointer.
