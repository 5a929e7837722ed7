MODULE First;
  CONST Number* = 1;
END First.
