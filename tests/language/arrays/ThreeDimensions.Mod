(* Every element has a place of its own. *)
MODULE ThreeDimensions;
  IMPORT Show;
  VAR
    cube: ARRAY 2, 3, 5 OF BYTE;
    i: INTEGER;
BEGIN
  FOR i := 0 TO 29 DO
    cube[i DIV 15, i DIV 5 MOD 3, i MOD 5] := i
  END;
  Show.Int(cube[0, 2, 4]);  (* prints 14 *)
  Show.Int(cube[1, 0, 0]);  (* prints 15 *)
  Show.Int(cube[1, 2, 4])  (* prints 29 *)
END ThreeDimensions.
