(* Fields of different sizes do not overlap. *)
MODULE MixedFields;
  IMPORT Show;
  VAR item: RECORD tag: CHAR; count: INTEGER; used: BOOLEAN; level: BYTE; weight: REAL END;
BEGIN
  item.count := -1;
  item.weight := 2.0;
  item.level := 255;
  item.used := FALSE;
  item.tag := "t";
  Show.Int(item.count);  (* prints -1 *)
  Show.Int(item.level);  (* prints 255 *)
  Show.Bool(item.used);  (* prints FALSE *)
  Show.Real(item.weight)  (* prints 40000000R *)
END MixedFields.
