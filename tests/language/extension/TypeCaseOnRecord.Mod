(* CASE works on a VAR record, and does nothing if no arm matches. *)
MODULE TypeCaseOnRecord;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Square = POINTER TO SquareDesc;
    SquareDesc = RECORD (ShapeDesc) side: INTEGER END;
  VAR
    base: ShapeDesc;
    round: CircleDesc;

  PROCEDURE Handle(VAR base: ShapeDesc);
  BEGIN
    CASE base OF
      SquareDesc: base.side := 1
    | CircleDesc: base.radius := 2
    END
  END Handle;

BEGIN
  Handle(round);
  Handle(base);
  Show.Int(round.radius)  (* prints 2 *)
END TypeCaseOnRecord.
