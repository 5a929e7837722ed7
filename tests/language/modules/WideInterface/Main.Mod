(* Many arguments and open matrices cross modules. *)
MODULE Main;
  IMPORT Wide, Show;
  VAR grid: ARRAY 2, 3 OF INTEGER;
BEGIN
  grid[1, 2] := 300;
  Show.Int(Wide.Pick(1, 0, 0, 0, 0, 0, 0, 0, 0, 20, grid, 1))  (* prints 321 *)
END Main.
