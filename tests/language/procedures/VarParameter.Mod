(* A VAR parameter stands for its argument. *)
MODULE VarParameter;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    a: ARRAY 4 OF INTEGER;
    base: ShapeDesc;

  PROCEDURE Swap(VAR left, right: INTEGER);
    VAR kept: INTEGER;
  BEGIN
    kept := left;
    left := right;
    right := kept
  END Swap;

BEGIN
  a[2] := 1;
  base.id := 2;
  Swap(a[2], base.id);
  Show.Int(a[2]);  (* prints 2 *)
  Show.Int(base.id)  (* prints 1 *)
END VarParameter.
