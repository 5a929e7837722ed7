MODULE Words;
  CONST
    Hidden = "hidden";
    Hello* = "hello";
    Empty* = "";
    World* = "wide world";
END Words.
