(* NEW takes a pointer. *)
MODULE NewOfRecord;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR base: ShapeDesc;
BEGIN
  NEW(base)  (* error pointer *)
END NewOfRecord.
