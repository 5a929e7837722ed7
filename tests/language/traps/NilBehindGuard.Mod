(* NIL passes a guard, but not the selector behind it. *)
MODULE NilBehindGuard;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    n: INTEGER;
    shape: Shape;
BEGIN
  shape := NIL;
  n := shape(Circle).radius  (* trap 4 *)
END NilBehindGuard.
