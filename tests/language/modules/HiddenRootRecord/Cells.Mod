MODULE Cells;
  TYPE
    Cell* = POINTER TO CellDesc;
    CellDesc = RECORD value*: INTEGER END;
END Cells.
