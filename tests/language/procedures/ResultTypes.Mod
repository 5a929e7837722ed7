(* A function returns any basic type, a pointer or a procedure. *)
MODULE ResultTypes;
  IMPORT Show;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
    Circle = POINTER TO CircleDesc;
    CircleDesc = RECORD (ShapeDesc) radius: INTEGER END;
    Getter = PROCEDURE (): CHAR;
  VAR
    getter: Getter;
    shape: Shape;

  PROCEDURE Letter(): CHAR;
    RETURN "q"
  END Letter;

  PROCEDURE Half(): REAL;
    RETURN 0.5
  END Half;

  PROCEDURE Bits(): SET;
    RETURN {31}
  END Bits;

  PROCEDURE Choose(): Getter;
    RETURN Letter
  END Choose;

  PROCEDURE Make(): Shape;
    VAR circle: Circle;
  BEGIN
    NEW(circle)
    RETURN circle
  END Make;

BEGIN
  Show.Real(Half());  (* prints 3F000000R *)
  Show.Set(Bits());  (* prints {31} *)
  getter := Choose();
  Show.Char(getter());  (* prints 'q' *)
  shape := Make();
  Show.Bool(shape IS Circle)  (* prints TRUE *)
END ResultTypes.
