(* What a read-only record points to can be changed. *)
MODULE ThroughValueRecord;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Holder = RECORD shape: Shape END;
  VAR holder: Holder;

  PROCEDURE Mark(holder: Holder);
  BEGIN
    holder.shape.id := 6
  END Mark;

BEGIN
  NEW(holder.shape);
  Mark(holder);
  Show.Int(holder.shape.id)  (* prints 6 *)
END ThroughValueRecord.
