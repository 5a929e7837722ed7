(* Type tests work at every depth of extension. *)
MODULE SixLevels;
  IMPORT Show;
  TYPE
    L0 = POINTER TO RECORD END;
    L1 = POINTER TO RECORD (L0) END;
    L2 = POINTER TO RECORD (L1) END;
    L3 = POINTER TO RECORD (L2) END;
    L4 = POINTER TO RECORD (L3) END;
    L5 = POINTER TO RECORD (L4) END;
    L6 = POINTER TO RECORD (L5) END;
    Side5 = POINTER TO RECORD (L4) END;
  VAR
    l0: L0;
    l3: L3;
    l4: L4;
    l6: L6;
    side: Side5;

  PROCEDURE Depth(p: L0): INTEGER;
    RETURN ORD(p IS L1) + ORD(p IS L2) + ORD(p IS L3) + ORD(p IS L4) + ORD(p IS L5) + ORD(p IS
      L6)
  END Depth;

BEGIN
  NEW(l0);
  NEW(l3);
  NEW(l4);
  NEW(l6);
  NEW(side);
  Show.Int(Depth(l0));  (* prints 0 *)
  Show.Int(Depth(l3));  (* prints 3 *)
  Show.Int(Depth(l4));  (* prints 4 *)
  Show.Int(Depth(l6));  (* prints 6 *)
  Show.Int(Depth(side))  (* prints 4 *)
END SixLevels.
