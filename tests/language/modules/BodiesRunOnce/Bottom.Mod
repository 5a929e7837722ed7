MODULE Bottom;
  VAR trace*: INTEGER;

  PROCEDURE Note*(digit: INTEGER);
  BEGIN
    trace := 10 * trace + digit
  END Note;

BEGIN
  trace := 1
END Bottom.
