MODULE Left;
  IMPORT Bottom;
BEGIN
  Bottom.Note(2)
END Left.
