(* A fixed array must fit an open target. *)
MODULE FixedIntoShorterOpen;
  VAR
    a: ARRAY 4 OF INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Fill(VAR values: ARRAY OF INTEGER);
  BEGIN
    values := a  (* trap 3 *)
  END Fill;

BEGIN
  a[0] := 0;
  Fill(grid[0])
END FixedIntoShorterOpen.
