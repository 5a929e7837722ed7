(* An open array must fit an open target. *)
MODULE OpenIntoShorterOpen;
  VAR
    a: ARRAY 4 OF INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Copy(from: ARRAY OF INTEGER; VAR to: ARRAY OF INTEGER);
  BEGIN
    to := from  (* trap 3 *)
  END Copy;

BEGIN
  Copy(a, grid[0])
END OpenIntoShorterOpen.
