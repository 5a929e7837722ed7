MODULE Source;
  IMPORT Points;
  VAR point*: Points.Point;
BEGIN
  point.x := 6
END Source.
