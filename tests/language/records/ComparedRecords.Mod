(* Records are not compared. *)
MODULE ComparedRecords;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    ok: BOOLEAN;
    base: ShapeDesc;
BEGIN
  ok := base = base  (* error compare *)
END ComparedRecords.
