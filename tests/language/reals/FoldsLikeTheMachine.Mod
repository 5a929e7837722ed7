(* Constants fold with the machine's arithmetic, which loses the carry of this rounding. *)
MODULE FoldsLikeTheMachine;
  IMPORT Show;
  CONST Product = 3FFFFFFER * 3F800001R;
  VAR x, y: REAL;
BEGIN
  x := 3FFFFFFER;
  y := 3F800001R;
  Show.Real(x * y);  (* prints 3F800000R *)
  Show.Real(Product)  (* prints 3F800000R *)
END FoldsLikeTheMachine.
