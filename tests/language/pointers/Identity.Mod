(* Pointers are equal if they point to the same variable. *)
MODULE Identity;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape, other: Shape;
BEGIN
  NEW(shape);
  NEW(other);
  Show.Bool(shape = other);  (* prints FALSE *)
  other := shape;
  other.id := 3;
  Show.Bool(shape = other);  (* prints TRUE *)
  Show.Int(shape.id);  (* prints 3 *)
  Show.Bool(NIL # shape)  (* prints TRUE *)
END Identity.
