(* An index into an open array is not negative. *)
MODULE OpenIndexNegative;
  VAR
    n: INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Get(values: ARRAY OF INTEGER; i: INTEGER): INTEGER;
    RETURN values[i]  (* trap 1 *)
  END Get;

BEGIN
  n := Get(a, -1)
END OpenIndexNegative.
