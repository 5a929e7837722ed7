(* PACK multiplies by a power of two. *)
MODULE Pack;
  IMPORT Show;
  VAR
    n: INTEGER;
    x: REAL;
BEGIN
  x := 1.5;
  PACK(x, 3);
  Show.Real(x);  (* prints 41400000R *)
  n := -4;
  PACK(x, n);
  Show.Real(x)  (* prints 3F400000R *)
END Pack.
