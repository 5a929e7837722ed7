MODULE Shown;
  IMPORT Hidden;
  TYPE
    Table* = POINTER TO RECORD (Hidden.Node) buckets: ARRAY 17000 OF Hidden.Node END;
    Leaf* = POINTER TO RECORD (Hidden.Node) END;
  VAR leaf*: Hidden.Node;

  PROCEDURE Plant;
    VAR new: Leaf;
  BEGIN
    NEW(new);
    leaf := new
  END Plant;

BEGIN
  Plant
END Shown.
