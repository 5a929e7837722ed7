(* A record passed by value cannot be tested. *)
MODULE TestOfValueRecord;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;

  PROCEDURE Run(base: ShapeDesc): BOOLEAN;
    RETURN base IS CircleDesc  (* error VAR *)
  END Run;
END TestOfValueRecord.
