MODULE Points;
  TYPE Point* = RECORD x*: INTEGER END;
END Points.
