(* A guard for a deep extension fails for a shallow one. *)
MODULE DeepGuard;
  TYPE
    L0 = POINTER TO RECORD END;
    L1 = POINTER TO RECORD (L0) END;
    L2 = POINTER TO RECORD (L1) END;
    L3 = POINTER TO RECORD (L2) END;
    L4 = POINTER TO RECORD (L3) END;
  VAR
    l0: L0;
    l3: L3;
    l4: L4;
BEGIN
  NEW(l3);
  l0 := l3;
  l4 := l0(L4)  (* trap 2 *)
END DeepGuard.
