MODULE Library;
  VAR count*: INTEGER;
END Library.
