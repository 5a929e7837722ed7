(* A field must be declared. *)
MODULE UnknownField;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR base: ShapeDesc;
BEGIN
  base.colour := 1  (* error colour *)
END UnknownField.
