(** Allocation with collection, written so that the stock system can run it too. *)
MODULE HeapSpeed;
  IMPORT Kernel, Files, Modules;

  CONST Rounds = 10;

  TYPE
    Node = POINTER TO NodeDesc;
    NodeDesc = RECORD next: Node; value: INTEGER END;
    Medium = POINTER TO MediumDesc;
    MediumDesc = RECORD words: ARRAY 25 OF INTEGER END;
    Large = POINTER TO LargeDesc;
    LargeDesc = RECORD words: ARRAY 250 OF INTEGER END;

  VAR kept: Node;

  PROCEDURE Collect;
    VAR module: Modules.Module;
  BEGIN
    module := Modules.root;
    WHILE module # NIL DO
      IF module.name[0] # 0X THEN Kernel.Mark(module.ptr) END;
      module := module.next
    END;
    Files.RestoreList;
    Kernel.Scan
  END Collect;

  PROCEDURE Small*;
    VAR node: Node; round, i: INTEGER;
  BEGIN
    FOR round := 1 TO Rounds DO
      FOR i := 1 TO 8000 DO NEW(node) END;
      Collect
    END
  END Small;

  PROCEDURE Mixed*;
    VAR node: Node; medium: Medium; large: Large; round, i: INTEGER;
  BEGIN
    FOR round := 1 TO Rounds DO
      FOR i := 0 TO 999 DO
        NEW(node);
        NEW(medium);
        IF i MOD 16 = 0 THEN NEW(large) END
      END;
      Collect
    END
  END Mixed;

  (** One node in eight lives through the next collection. *)
  PROCEDURE Surviving*;
    VAR node: Node; round, i: INTEGER;
  BEGIN
    FOR round := 1 TO Rounds DO
      kept := NIL;
      FOR i := 1 TO 8000 DO
        NEW(node);
        IF i MOD 8 = 0 THEN
          node.next := kept;
          kept := node
        END
      END;
      Collect
    END;
    kept := NIL
  END Surviving;

END HeapSpeed.
