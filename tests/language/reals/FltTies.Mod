(* FLT rounds a tie to the even neighbour. *)
MODULE FltTies;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 16777217;
  Show.Real(FLT(i));  (* prints 4B800000R *)
  Show.Real(FLT(i + 2));  (* prints 4B800002R *)
  Show.Real(FLT(-i))  (* prints CB800000R *)
END FltTies.
