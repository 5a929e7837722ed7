(* A type CASE needs a plain name. *)
MODULE CaseOnElement;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
  VAR
    shapes: ARRAY 2 OF Shape;
    i: INTEGER;
BEGIN
  CASE shapes[0] OF  (* error variable *)
    Circle: i := 1
  END
END CaseOnElement.
