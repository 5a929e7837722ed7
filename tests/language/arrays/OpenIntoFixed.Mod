(* An open array can be assigned to a fixed one. *)
MODULE OpenIntoFixed;
  IMPORT Show;
  VAR
    long: ARRAY 6 OF INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Keep(values: ARRAY OF INTEGER);
  BEGIN
    long := values
  END Keep;

BEGIN
  a[3] := 3;
  long[4] := 4;
  Keep(a);
  Show.Int(long[3]);  (* prints 3 *)
  Show.Int(long[4])  (* prints 4 *)
END OpenIntoFixed.
