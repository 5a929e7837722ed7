(* FLOOR gives the largest integer that is not greater. *)
MODULE FloorRoundsDown;
  IMPORT Show;
  VAR x: REAL;
BEGIN
  x := 1.5;
  Show.Int(FLOOR(x));  (* prints 1 *)
  Show.Int(FLOOR(-x));  (* prints -2 *)
  x := 3.0;
  Show.Int(FLOOR(-x));  (* prints -3 *)
  x := 1.0E-20;
  Show.Int(FLOOR(x));  (* prints 0 *)
  Show.Int(FLOOR(-x))  (* prints -1 *)
END FloorRoundsDown.
