(* A field is known only behind its record. *)
MODULE FieldWithoutRecord;
  VAR box: RECORD size: INTEGER END;
BEGIN
  size := 1  (* error size *)
END FieldWithoutRecord.
