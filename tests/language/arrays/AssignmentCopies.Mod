(* Assignment copies the elements. *)
MODULE AssignmentCopies;
  IMPORT Show;
  VAR a, b: ARRAY 4 OF INTEGER;
BEGIN
  a[0] := 1;
  a[3] := 4;
  b := a;
  a[3] := 9;
  Show.Int(b[0]);  (* prints 1 *)
  Show.Int(b[3])  (* prints 4 *)
END AssignmentCopies.
