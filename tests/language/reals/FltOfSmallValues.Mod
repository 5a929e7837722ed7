(* FLT is exact up to 24 bits. *)
MODULE FltOfSmallValues;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 0;
  Show.Real(FLT(i));  (* prints 00000000R *)
  i := -1;
  Show.Real(FLT(i));  (* prints BF800000R *)
  i := 16777215;
  Show.Real(FLT(i))  (* prints 4B7FFFFFR *)
END FltOfSmallValues.
