(* A range whose first bound is the greater is empty. *)
MODULE EmptyRange;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 5;
  j := 2;
  Show.Set({i .. j});  (* prints {} *)
  Show.Set({i .. 4});  (* prints {} *)
  Show.Set({3 .. j});  (* prints {} *)
  Show.Set({5 .. 2})  (* prints {} *)
END EmptyRange.
