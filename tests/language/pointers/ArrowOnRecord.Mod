(* Only pointers are dereferenced. *)
MODULE ArrowOnRecord;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR base: ShapeDesc;
BEGIN
  base^.id := 1  (* error pointer *)
END ArrowOnRecord.
