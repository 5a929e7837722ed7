(* Offers each kind of parameter, result and export, in the dialect of every stock compiler. *)
MODULE Library;
  TYPE
    Shape* = POINTER TO ShapeDesc;
    ShapeDesc* = RECORD size*: INTEGER END;
    Box* = POINTER TO BoxDesc;
    BoxDesc* = RECORD (ShapeDesc) depth*: INTEGER END;
    Function* = PROCEDURE (x: INTEGER): INTEGER;
  VAR
    table*: ARRAY 4 OF INTEGER;
    count*: INTEGER;

  PROCEDURE Sum*(a, b, c, d, e, f, g, h, i, j: INTEGER): INTEGER;
  BEGIN
    RETURN a + b + c + d + e + f + g + h + i + j
  END Sum;

  PROCEDURE Increment*(VAR x: INTEGER);
  BEGIN
    INC(x);
    INC(count)
  END Increment;

  PROCEDURE Measure*(text: ARRAY OF CHAR): INTEGER;
  BEGIN
    RETURN LEN(text) + 3 * ORD(text[0])
  END Measure;

  PROCEDURE Apply*(function: Function; x: INTEGER): INTEGER;
  BEGIN
    RETURN function(x)
  END Apply;

  PROCEDURE Square*(x: INTEGER): INTEGER;
  BEGIN
    RETURN x * x
  END Square;

  PROCEDURE Level*(VAR shape: ShapeDesc): INTEGER;
    VAR level: INTEGER;
  BEGIN
    IF shape IS BoxDesc THEN level := shape(BoxDesc).depth ELSE level := 1 END
    RETURN level
  END Level;

  PROCEDURE NewBox*(depth: INTEGER): Shape;
    VAR box: Box;
  BEGIN
    NEW(box);
    box.depth := depth
    RETURN box
  END NewBox;

BEGIN
  table[2] := 11
END Library.
