(* A comparison is right although the difference overflows. *)
MODULE DistantComparison;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 80000000H;
  j := 7FFFFFFFH;
  Show.Bool(i < j);  (* prints TRUE *)
  Show.Bool(j <= i);  (* prints FALSE *)
  Show.Bool(i < 1);  (* prints TRUE *)
  Show.Bool(j > -1);  (* prints TRUE *)
  Show.Bool(0 > i)  (* prints TRUE *)
END DistantComparison.
