MODULE Library;
  VAR hidden: INTEGER;
END Library.
