(* Zero is no pointer. *)
MODULE ZeroForNil;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;
BEGIN
  shape := 0  (* error NIL *)
END ZeroForNil.
