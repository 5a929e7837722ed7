(* REAL operands are read from left to right too. *)
MODULE RealOperands;
  IMPORT Show;
  VAR x: REAL;

  PROCEDURE Double(): REAL;
  BEGIN
    x := 2.0 * x
    RETURN x
  END Double;

BEGIN
  x := 1.0;
  Show.Real(x / Double())  (* prints 3F000000R *)
END RealOperands.
