MODULE Large;
  VAR
    block: ARRAY 20000 OF INTEGER;
    last*: INTEGER;
BEGIN
  block[19999] := 1;
  last := block[19999] + 1
END Large.
