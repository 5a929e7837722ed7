(* A record can be extended inside a procedure. *)
MODULE LocalExtension;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;

  PROCEDURE IsCircle(VAR base: ShapeDesc): BOOLEAN;
    RETURN base IS CircleDesc
  END IsCircle;

  PROCEDURE Run;
    TYPE
      Ring = RECORD (CircleDesc) END;
      Blob = RECORD (ShapeDesc) END;
    VAR
      ring: Ring;
      blob: Blob;
  BEGIN
    Show.Bool(IsCircle(ring));  (* prints TRUE *)
    Show.Bool(IsCircle(blob))  (* prints FALSE *)
  END Run;

BEGIN
  Run
END LocalExtension.
