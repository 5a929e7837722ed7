(* An extension can be passed for a record by value. *)
MODULE ValueArgument;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR round: CircleDesc;

  PROCEDURE Id(base: ShapeDesc): INTEGER;
    RETURN base.id
  END Id;

BEGIN
  round.id := 8;
  Show.Int(Id(round))  (* prints 8 *)
END ValueArgument.
