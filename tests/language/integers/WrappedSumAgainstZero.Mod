(* A comparison with zero sees the wrapped sum, not the overflow. *)
MODULE WrappedSumAgainstZero;
  IMPORT Show;
  VAR i, j: INTEGER;
BEGIN
  i := 7FFFFFFFH;
  Show.Bool(i + 1 < 0);  (* prints TRUE *)
  Show.Bool(i + 1 > 0);  (* prints FALSE *)
  Show.Bool(i + 1 > i);  (* prints FALSE *)
  j := i + i;
  Show.Bool(j >= 0);  (* prints FALSE *)
  Show.Bool(j <= 0)  (* prints TRUE *)
END WrappedSumAgainstZero.
