MODULE Right;
  IMPORT Bottom, Left;
BEGIN
  Bottom.Note(3)
END Right.
