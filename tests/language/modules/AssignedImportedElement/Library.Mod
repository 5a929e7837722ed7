MODULE Library;
  VAR counts*: ARRAY 2 OF INTEGER;
END Library.
