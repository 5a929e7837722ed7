MODULE Counter;
  CONST
    Step* = 5;
    Half* = 0.5;
    Letter* = "c";
    Bits* = {1, 31};
    Yes* = TRUE;
    Nothing* = NIL;
  TYPE Count* = INTEGER;
  VAR count*: Count;

  PROCEDURE Advance*;
  BEGIN
    INC(count, Step)
  END Advance;

BEGIN
  count := 1
END Counter.
