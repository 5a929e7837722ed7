MODULE Cells;
  TYPE
    Base* = RECORD END;
    Cell* = POINTER TO CellDesc;
    CellDesc = RECORD (Base) END;
END Cells.
