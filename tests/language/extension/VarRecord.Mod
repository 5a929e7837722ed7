(* A VAR record has the type of its argument, also when it is passed on. *)
MODULE VarRecord;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    base: ShapeDesc;
    round: CircleDesc;

  PROCEDURE Grow(VAR base: ShapeDesc);
  BEGIN
    IF base IS CircleDesc THEN
      INC(base(CircleDesc).radius)
    ELSE
      base.id := -1
    END
  END Grow;

  PROCEDURE Relay(VAR base: ShapeDesc);
  BEGIN
    Grow(base)
  END Relay;

BEGIN
  round.radius := 1;
  Relay(round);
  Relay(base);
  Show.Int(round.radius);  (* prints 2 *)
  Show.Int(base.id)  (* prints -1 *)
END VarRecord.
