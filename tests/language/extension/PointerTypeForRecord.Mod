(* A record cannot be tested against a pointer type. *)
MODULE PointerTypeForRecord;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR ok: BOOLEAN;

  PROCEDURE Run(VAR base: ShapeDesc);
  BEGIN
    ok := base IS Circle  (* error Circle *)
  END Run;

BEGIN
  ok := TRUE
END PointerTypeForRecord.
