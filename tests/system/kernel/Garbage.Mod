(** Makes garbage, and checks that what is still in use survives it. *)
MODULE Garbage;
  IMPORT Kernel;

  TYPE
    Node = POINTER TO NodeDesc;
    NodeDesc = RECORD next, side: Node; value: INTEGER END;
    Medium = POINTER TO RECORD (NodeDesc) words: ARRAY 20 OF INTEGER END;
    Large = POINTER TO RECORD (NodeDesc) words: ARRAY 1000 OF INTEGER END;

  VAR
    kept: Node;
    seed: INTEGER;

  PROCEDURE Churn(bytes: INTEGER);
    VAR node: Node; medium: Medium; large: Large; i: INTEGER;
  BEGIN
    WHILE bytes > 0 DO
      FOR i := 1 TO 64 DO
        NEW(node);
        ASSERT((node.next = NIL) & (node.value = 0));
        node.next := node;
        node.value := -1
      END;
      FOR i := 1 TO 16 DO
        NEW(medium);
        ASSERT(medium.words[19] = 0);
        medium.words[19] := -1
      END;
      NEW(large);
      ASSERT(large.words[999] = 0);
      large.words[999] := -1;
      DEC(bytes, 64 * 32 + 16 * 128 + 4096)
    END
  END Churn;

  PROCEDURE List(length: INTEGER): Node;
    VAR list, node: Node;
  BEGIN
    list := NIL;
    WHILE length > 0 DO
      NEW(node);
      node.next := list;
      node.value := length;
      list := node;
      DEC(length)
    END
    RETURN list
  END List;

  PROCEDURE CheckList(list: Node; length: INTEGER);
    VAR i: INTEGER;
  BEGIN
    FOR i := 1 TO length DO
      ASSERT(list.value = i);
      list := list.next
    END;
    ASSERT(list = NIL)
  END CheckList;

  PROCEDURE HundredMegabytes*;
    VAR local: Node;
  BEGIN
    kept := List(100);
    local := List(200);
    Churn(100 * 1024 * 1024);
    CheckList(kept, 100);
    CheckList(local, 200)
  END HundredMegabytes;

  (** Too long for a collector that recurses. *)
  PROCEDURE LongList*;
  BEGIN
    kept := List(6000);
    Churn(1000000);
    CheckList(kept, 6000);
    kept := NIL
  END LongList;

  PROCEDURE WipeStack;
    VAR words: ARRAY 500 OF INTEGER; i: INTEGER;
  BEGIN
    FOR i := 0 TO LEN(words) - 1 DO words[i] := 0 END
  END WipeStack;

  PROCEDURE HoldOnly(VAR word: INTEGER);
  BEGIN
    kept := NIL;
    word := 4711;
    WipeStack;
    Churn(2000000);
    ASSERT(word = 4711)
  END HoldOnly;

  PROCEDURE KeepLarge;
    VAR large: Large;
  BEGIN
    NEW(large);
    kept := large
  END KeepLarge;

  (** Only the address of a field, in a VAR parameter, is left of each record. *)
  PROCEDURE Interior*;
  BEGIN
    KeepLarge;
    HoldOnly(kept(Large).words[900]);
    kept := List(5);
    HoldOnly(kept.next.next.value)
  END Interior;

  PROCEDURE Random(limit: INTEGER): INTEGER;
  BEGIN
    seed := seed * 1103515245 + 12345
    RETURN ASR(seed, 8) MOD limit
  END Random;

  (** Blocks of all sizes die in random order, among stack words that point anywhere into the heap. *)
  PROCEDURE Shuffle*;
    VAR slots: ARRAY 300 OF Node; noise: ARRAY 8 OF INTEGER;
      node: Node; medium: Medium; large: Large; round, i: INTEGER;
  BEGIN
    FOR i := 0 TO LEN(slots) - 1 DO slots[i] := NIL END;
    FOR round := 1 TO 60000 DO
      noise[round MOD LEN(noise)] := Kernel.heapOrg + Random(Kernel.heapLim - Kernel.heapOrg);
      i := Random(LEN(slots));
      ASSERT((slots[i] = NIL) OR (slots[i].value = i) & (slots[i].side.value = -i));
      CASE Random(20) OF
        0: NEW(large); node := large
      | 1 .. 6: NEW(medium); node := medium
      | 7 .. 19: NEW(node)
      END;
      NEW(node.side);
      node.value := i;
      node.side.value := -i;
      slots[i] := node
    END
  END Shuffle;

  PROCEDURE Hoard*;
    VAR node: Node;
  BEGIN
    REPEAT
      NEW(node);  (* exhausts the heap *)
      node.next := kept;
      kept := node
    UNTIL FALSE
  END Hoard;

  PROCEDURE TwoMegabytes*;
  BEGIN
    CheckList(List(65536), 65536)
  END TwoMegabytes;

END Garbage.
