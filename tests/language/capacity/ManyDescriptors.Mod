(* A module may declare many record types. *)
MODULE ManyDescriptors;
  IMPORT Show;
  TYPE
    Base = RECORD END;
    R1 = RECORD (Base) END;
    R2 = RECORD (Base) END;
    R3 = RECORD (Base) END;
    R4 = RECORD (Base) END;
    R5 = RECORD (Base) END;
    R6 = RECORD (Base) END;
    R7 = RECORD (Base) END;
    R8 = RECORD (Base) END;
    R9 = RECORD (Base) END;
    R10 = RECORD (Base) END;
    R11 = RECORD (Base) END;
    R12 = RECORD (Base) END;
    R13 = RECORD (Base) END;
    R14 = RECORD (Base) END;
    R15 = RECORD (Base) END;
    R16 = RECORD (Base) END;
    R17 = RECORD (Base) END;
    R18 = RECORD (Base) END;
    R19 = RECORD (Base) END;
    R20 = RECORD (Base) END;
    R21 = RECORD (Base) END;
    R22 = RECORD (Base) END;
    R23 = RECORD (Base) END;
    R24 = RECORD (Base) END;
    R25 = RECORD (Base) END;
    R26 = RECORD (Base) END;
    R27 = RECORD (Base) END;
    R28 = RECORD (Base) END;
    R29 = RECORD (Base) END;
    R30 = RECORD (Base) END;
    R31 = RECORD (Base) END;
    R32 = RECORD (Base) END;
    R33 = RECORD (Base) END;
    R34 = RECORD (Base) END;
    R35 = RECORD (Base) END;
    R36 = RECORD (Base) END;
    R37 = RECORD (Base) END;
    R38 = RECORD (Base) END;
    R39 = RECORD (Base) END;
    R40 = RECORD (Base) END;
  VAR
    first: R1;
    last: R40;

  PROCEDURE IsLast(VAR base: Base): BOOLEAN;
    RETURN base IS R40
  END IsLast;

BEGIN
  Show.Bool(IsLast(first));  (* prints FALSE *)
  Show.Bool(IsLast(last))  (* prints TRUE *)
END ManyDescriptors.
