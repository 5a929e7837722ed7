(* Parts of an open array of three dimensions are open arrays. *)
MODULE OpenCube;
  IMPORT Show;
  VAR cube: ARRAY 2, 3, 5 OF BYTE;

  PROCEDURE Corner(plane: ARRAY OF ARRAY OF BYTE): INTEGER;
    RETURN plane[LEN(plane) - 1, LEN(plane[0]) - 1]
  END Corner;

  PROCEDURE Run(VAR cube: ARRAY OF ARRAY OF ARRAY OF BYTE);
  BEGIN
    cube[1, 2, 4] := 77;
    Show.Int(Corner(cube[1]))  (* prints 77 *)
  END Run;

BEGIN
  Run(cube);
  Show.Int(cube[1, 2, 4])  (* prints 77 *)
END OpenCube.
