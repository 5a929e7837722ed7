(* Another name for a record type is the same type. *)
MODULE Alias;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Disc = CircleDesc;
  VAR
    disc: Disc;
    round: CircleDesc;

  PROCEDURE Tell(VAR base: ShapeDesc);
  BEGIN
    Show.Bool(base IS CircleDesc);  (* prints TRUE, TRUE *)
    ASSERT(base IS Disc)
  END Tell;

BEGIN
  Tell(disc);
  Tell(round)
END Alias.
