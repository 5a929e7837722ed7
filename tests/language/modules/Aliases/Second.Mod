MODULE Second;
  CONST Number* = 2;
END Second.
