MODULE Roots;
  TYPE
    Root* = POINTER TO RootDesc;
    RootDesc* = RECORD END;
    Stem* = POINTER TO StemDesc;
    StemDesc* = RECORD (RootDesc) END;

  PROCEDURE IsStem*(root: Root): BOOLEAN;
    RETURN root IS Stem
  END IsStem;
END Roots.
