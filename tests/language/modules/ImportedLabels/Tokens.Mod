MODULE Tokens;
  CONST
    Plus* = 1;
    Minus* = 2;
  TYPE
    Token* = POINTER TO TokenDesc;
    TokenDesc* = RECORD END;
    Number* = POINTER TO NumberDesc;
    NumberDesc* = RECORD (TokenDesc) value*: INTEGER END;
END Tokens.
