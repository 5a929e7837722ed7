MODULE Table;
  VAR
    first*: CHAR;
    squares*: ARRAY 4 OF INTEGER;
    point*: RECORD x*, y*: INTEGER END;
    name*: ARRAY 8 OF CHAR;
    last*: INTEGER;
BEGIN
  squares[1] := 1;
  squares[3] := 9;
  point.y := 5;
  name := "table";
  last := -1
END Table.
