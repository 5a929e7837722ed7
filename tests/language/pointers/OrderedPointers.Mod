(* Pointers have no order. *)
MODULE OrderedPointers;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    ok: BOOLEAN;
    shape, other: Shape;
BEGIN
  ok := shape < other  (* error Shape *)
END OrderedPointers.
