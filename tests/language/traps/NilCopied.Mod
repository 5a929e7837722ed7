(* The record of NIL cannot be copied. *)
MODULE NilCopied;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    shape: Shape;
    base: ShapeDesc;
BEGIN
  shape := NIL;
  base := shape^  (* trap 4 *)
END NilCopied.
