(* FLT is right over the whole range of INTEGER. *)
MODULE FltOfLargeValues;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 16777216;
  Show.Real(FLT(i));  (* prints 4B800000R *)
  i := 20000000;
  Show.Real(FLT(i));  (* prints 4B989680R *)
  Show.Real(FLT(-i));  (* prints CB989680R *)
  i := 2147483647;
  Show.Real(FLT(i));  (* prints 4F000000R *)
  i := 80000000H;
  Show.Real(FLT(i))  (* prints CF000000R *)
END FltOfLargeValues.
