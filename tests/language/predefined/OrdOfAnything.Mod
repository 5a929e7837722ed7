(* ORD gives the bits of any scalar, pointer or procedure. *)
MODULE OrdOfAnything;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    x: REAL;
    byte: BYTE;
    shape: Shape;
    action: PROCEDURE;
BEGIN
  x := 1.0;
  shape := NIL;
  action := NIL;
  byte := 200;
  Show.Bool(ORD(x) = 3F800000H);  (* prints TRUE *)
  Show.Int(ORD(shape));  (* prints 0 *)
  Show.Int(ORD(action));  (* prints 0 *)
  Show.Int(ORD(byte))  (* prints 200 *)
END OrdOfAnything.
