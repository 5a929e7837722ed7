(* A VAR parameter may be a field on the heap. *)
MODULE VarAndField;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR shape: Shape;

  PROCEDURE Run(shape: Shape; VAR n: INTEGER);
  BEGIN
    shape.id := 1;
    INC(n);
    Show.Int(shape.id)  (* prints 2 *)
  END Run;

BEGIN
  NEW(shape);
  Run(shape, shape.id)
END VarAndField.
