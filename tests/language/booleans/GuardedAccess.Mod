(* A first operand can protect the second from a trap. *)
MODULE GuardedAccess;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    i, j: INTEGER;
    a: ARRAY 4 OF INTEGER;
    shape: Shape;
BEGIN
  shape := NIL;
  i := 4;
  j := 0;
  Show.Bool((shape # NIL) & (shape.id = 0));  (* prints FALSE *)
  Show.Bool((i >= LEN(a)) OR (a[i] = 0));  (* prints TRUE *)
  Show.Bool((j > 0) & (i DIV j = 1))  (* prints FALSE *)
END GuardedAccess.
