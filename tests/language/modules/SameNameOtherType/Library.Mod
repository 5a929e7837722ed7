MODULE Library;
  TYPE Box* = RECORD END;
  VAR box*: Box;
END Library.
