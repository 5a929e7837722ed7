(* Of two failing checks, the left one traps. *)
MODULE FirstTrapWins;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    i, n: INTEGER;
    a: ARRAY 4 OF INTEGER;
    shape: Shape;
BEGIN
  shape := NIL;
  i := 4;
  n := a[i]  (* trap 1 *)
    + shape.id
END FirstTrapWins.
