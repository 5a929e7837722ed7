(* One open array can be assigned to another. *)
MODULE OpenIntoOpen;
  IMPORT Show;
  VAR a, b: ARRAY 4 OF INTEGER;

  PROCEDURE Copy(from: ARRAY OF INTEGER; VAR to: ARRAY OF INTEGER);
  BEGIN
    to := from
  END Copy;

BEGIN
  a[3] := 6;
  Copy(a, b);
  Show.Int(b[3])  (* prints 6 *)
END OpenIntoOpen.
