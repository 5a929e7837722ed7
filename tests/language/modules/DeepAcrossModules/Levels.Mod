MODULE Levels;
  TYPE
    R0* = RECORD END;
    R1* = RECORD (R0) END;
    R2* = RECORD (R1) END;
    R3* = RECORD (R2) END;
    R4* = RECORD (R3) END;
    R5* = RECORD (R4) END;

  PROCEDURE Depth*(VAR r: R0): INTEGER;
    RETURN ORD(r IS R1) + ORD(r IS R2) + ORD(r IS R3) + ORD(r IS R4) + ORD(r IS R5)
  END Depth;
END Levels.
