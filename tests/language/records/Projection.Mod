(* Assigning an extension copies the fields of the base only. *)
MODULE Projection;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    pair: RECORD base: ShapeDesc; after: INTEGER END;
    round: CircleDesc;
BEGIN
  round.id := 1;
  round.radius := 2;
  pair.after := 3;
  pair.base := round;
  Show.Int(pair.base.id);  (* prints 1 *)
  Show.Int(pair.after)  (* prints 3 *)
END Projection.
