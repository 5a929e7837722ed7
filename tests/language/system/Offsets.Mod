(* Fields lie in the order of their declaration. *)
MODULE Offsets;
  IMPORT SYSTEM, Show;
  VAR
    item: RECORD a, b: CHAR; n: INTEGER END;
    grid: ARRAY 2, 3 OF INTEGER;
BEGIN
  Show.Int(SYSTEM.ADR(item.b) - SYSTEM.ADR(item));  (* prints 1 *)
  Show.Int(SYSTEM.ADR(item.n) - SYSTEM.ADR(item));  (* prints 4 *)
  Show.Int(SYSTEM.ADR(grid[1, 1]) - SYSTEM.ADR(grid))  (* prints 16 *)
END Offsets.
