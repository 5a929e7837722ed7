MODULE Library;
  CONST Limit* = 1;
END Library.
