MODULE Origin;
  IMPORT Points;
  VAR point*: Points.Point;
BEGIN
  point.x := 4
END Origin.
