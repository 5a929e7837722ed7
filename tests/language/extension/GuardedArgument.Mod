(* A guarded record keeps its dynamic type when it is passed on. *)
MODULE GuardedArgument;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Ring = RECORD (CircleDesc) END;
  VAR ring: Ring;

  PROCEDURE Tell(VAR round: CircleDesc);
  BEGIN
    Show.Bool(round IS Ring)  (* prints TRUE *)
  END Tell;

  PROCEDURE Relay(VAR base: ShapeDesc);
  BEGIN
    Tell(base(CircleDesc))
  END Relay;

BEGIN
  Relay(ring)
END GuardedArgument.
