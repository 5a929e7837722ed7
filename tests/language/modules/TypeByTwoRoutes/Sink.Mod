MODULE Sink;
  IMPORT Points;

  PROCEDURE X*(point: Points.Point): INTEGER;
    RETURN point.x
  END X;
END Sink.
