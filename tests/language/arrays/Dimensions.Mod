(* A list of lengths or indices abbreviates nested ones. *)
MODULE Dimensions;
  IMPORT Show;
  VAR
    nested: ARRAY 2 OF ARRAY 3 OF INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;
BEGIN
  grid[1, 2] := 5;
  nested[1][2] := 6;
  Show.Int(grid[1][2]);  (* prints 5 *)
  Show.Int(nested[1, 2]);  (* prints 6 *)
  Show.Int(LEN(grid));  (* prints 2 *)
  Show.Int(LEN(grid[0]))  (* prints 3 *)
END Dimensions.
