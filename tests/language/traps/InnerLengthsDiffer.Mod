(* The rows of two open matrices must be equally long. *)
MODULE InnerLengthsDiffer;
  VAR
    wide: ARRAY 2, 4 OF INTEGER;
    grid: ARRAY 2, 3 OF INTEGER;

  PROCEDURE Copy(from: ARRAY OF ARRAY OF INTEGER; VAR to: ARRAY OF ARRAY OF INTEGER);
  BEGIN
    to := from  (* trap 3 *)
  END Copy;

BEGIN
  Copy(grid, wide)
END InnerLengthsDiffer.
