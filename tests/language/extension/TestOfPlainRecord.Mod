(* A record variable that is no VAR parameter has no dynamic type. *)
MODULE TestOfPlainRecord;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    ok: BOOLEAN;
    base: ShapeDesc;
BEGIN
  ok := base IS CircleDesc  (* error VAR *)
END TestOfPlainRecord.
