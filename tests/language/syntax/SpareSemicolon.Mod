(* A semicolon may stand before the END of a record. *)
MODULE SpareSemicolon;
  IMPORT Show;
  VAR point: RECORD x, y: INTEGER; END;
BEGIN
  point.y := 2;
  Show.Int(point.y)  (* prints 2 *)
END SpareSemicolon.
