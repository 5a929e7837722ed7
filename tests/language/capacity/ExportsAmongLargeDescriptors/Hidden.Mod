MODULE Hidden;
  TYPE
    Node* = POINTER TO RECORD END;
    Table = RECORD buckets: ARRAY 17000 OF Node END;
  VAR
    block*: ARRAY 17000 OF INTEGER;
    count*: INTEGER;
    table: Table;
BEGIN
  INC(count, 3);
  block[16999] := 4;
  table.buckets[0] := NIL
END Hidden.
