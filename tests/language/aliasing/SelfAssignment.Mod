(* A variable can be assigned to itself. *)
MODULE SelfAssignment;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    a: ARRAY 4 OF INTEGER;
    base: ShapeDesc;
BEGIN
  a[3] := 4;
  a := a;
  base.id := 5;
  base := base;
  Show.Int(a[3]);  (* prints 4 *)
  Show.Int(base.id)  (* prints 5 *)
END SelfAssignment.
