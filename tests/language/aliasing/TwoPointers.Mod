(* Two pointers may lead to one field. *)
MODULE TwoPointers;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;

  PROCEDURE Sum(first, second: Shape): INTEGER;
  BEGIN
    first.id := 1;
    second.id := 2
    RETURN first.id + second.id
  END Sum;

BEGIN
  NEW(shape);
  Show.Int(Sum(shape, shape))  (* prints 4 *)
END TwoPointers.
