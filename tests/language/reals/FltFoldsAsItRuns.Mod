(* FLT of a constant and of a variable agree where they must round. *)
MODULE FltFoldsAsItRuns;
  IMPORT Show;
  VAR i: INTEGER;
BEGIN
  i := 16777217;
  Show.Bool(FLT(i) = FLT(16777217));  (* prints TRUE *)
  i := -16777219;
  Show.Bool(FLT(i) = FLT(-16777219));  (* prints TRUE *)
  i := 123456789;
  Show.Bool(FLT(i) = FLT(123456789))  (* prints TRUE *)
END FltFoldsAsItRuns.
