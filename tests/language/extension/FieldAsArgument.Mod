(* A field of a VAR record is passed with its own type. *)
MODULE FieldAsArgument;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Framed = RECORD (ShapeDesc) inner: CircleDesc END;
  VAR framed: Framed;

  PROCEDURE Tell(VAR base: ShapeDesc);
  BEGIN
    Show.Bool(base IS CircleDesc);  (* prints TRUE *)
    Show.Bool(base IS Framed)  (* prints FALSE *)
  END Tell;

  PROCEDURE Open(VAR framed: Framed);
  BEGIN
    Tell(framed.inner)
  END Open;

BEGIN
  Open(framed)
END FieldAsArgument.
