(* A fixed array can be assigned to an open one. *)
MODULE FixedIntoOpen;
  IMPORT Show;
  VAR
    pair: ARRAY 2 OF INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Fill(VAR values: ARRAY OF INTEGER);
  BEGIN
    values := pair
  END Fill;

BEGIN
  pair[1] := 8;
  a[2] := 2;
  Fill(a);
  Show.Int(a[1]);  (* prints 8 *)
  Show.Int(a[2])  (* prints 2 *)
END FixedIntoOpen.
