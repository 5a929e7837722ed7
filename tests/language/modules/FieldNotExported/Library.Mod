MODULE Library;
  TYPE Box* = RECORD secret: INTEGER END;
END Library.
