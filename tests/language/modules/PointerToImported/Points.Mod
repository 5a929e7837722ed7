MODULE Points;
  TYPE
    Point* = RECORD x*: INTEGER END;
    Point3* = RECORD (Point) z*: INTEGER END;

  PROCEDURE IsSolid*(VAR point: Point): BOOLEAN;
    RETURN point IS Point3
  END IsSolid;
END Points.
