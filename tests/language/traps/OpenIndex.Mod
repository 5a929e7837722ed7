(* A constant index into an open array is checked at run time. *)
MODULE OpenIndex;
  VAR
    n: INTEGER;
    a: ARRAY 4 OF INTEGER;

  PROCEDURE Fifth(values: ARRAY OF INTEGER): INTEGER;
    RETURN values[4]  (* trap 1 *)
  END Fifth;

BEGIN
  n := Fifth(a)
END OpenIndex.
