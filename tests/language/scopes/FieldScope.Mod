(* Each record is a scope of its own. *)
MODULE FieldScope;
  IMPORT Show;
  VAR
    x: INTEGER;
    first: RECORD x: INTEGER END;
    second: RECORD first, x: INTEGER END;
BEGIN
  x := 1;
  first.x := 2;
  second.x := 3;
  second.first := 4;
  Show.Int(x + first.x * second.x + second.first)  (* prints 11 *)
END FieldScope.
