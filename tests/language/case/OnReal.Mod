(* CASE does not work on REAL. *)
MODULE OnReal;
  VAR
    n: INTEGER;
    x: REAL;
BEGIN
  CASE x OF  (* error REAL *)
    1: n := 1
  END
END OnReal.
