(* A base cannot be assigned to its extension. *)
MODULE BaseIntoExtension;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    base: ShapeDesc;
    round: CircleDesc;
BEGIN
  round := base  (* error CircleDesc *)
END BaseIntoExtension.
