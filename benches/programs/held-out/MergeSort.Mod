(* Sorts a linked list by merging, in orders that procedure variables give. *)
MODULE MergeSort;
  IMPORT Texts, Oberon;

  CONST
    Count = 2500;

  TYPE
    Item = POINTER TO ItemDesc;
    ItemDesc = RECORD
      weight, price: INTEGER;
      next: Item
    END;
    Order = PROCEDURE (a, b: Item): BOOLEAN;

  VAR
    seed: INTEGER;

  PROCEDURE Report(sum: INTEGER);
    VAR w: Texts.Writer;
  BEGIN
    Texts.OpenWriter(w);
    Texts.WriteString(w, "MergeSort ");
    Texts.WriteInt(w, sum, 1);
    Texts.WriteLn(w);
    Texts.Append(Oberon.Log, w.buf)
  END Report;

  (* A pseudo-random number in 0 .. 65535. *)
  PROCEDURE Random(): INTEGER;
  BEGIN
    seed := (seed * 1021 + 24631) MOD 100000H
    RETURN seed DIV 16
  END Random;

  PROCEDURE Lighter(a, b: Item): BOOLEAN;
    RETURN a.weight < b.weight
  END Lighter;

  PROCEDURE Dearer(a, b: Item): BOOLEAN;
    RETURN (a.price > b.price) OR (a.price = b.price) & Lighter(a, b)
  END Dearer;

  PROCEDURE Pop(VAR list: Item): Item;
    VAR first: Item;
  BEGIN
    first := list;
    list := first.next;
    first.next := NIL
    RETURN first
  END Pop;

  PROCEDURE Merge(left, right: Item; before: Order): Item;
    VAR first, last, item: Item;
  BEGIN
    first := NIL;
    last := NIL;
    WHILE (left # NIL) & (right # NIL) DO
      IF before(right, left) THEN
        item := Pop(right)
      ELSE
        item := Pop(left)
      END;
      IF first = NIL THEN
        first := item
      ELSE
        last.next := item
      END;
      last := item
    END;
    IF left # NIL THEN
      last.next := left
    ELSE
      last.next := right
    END
    RETURN first
  END Merge;

  (* Takes the first count items off list, and returns them in order. *)
  PROCEDURE Sorted(VAR list: Item; count: INTEGER; before: Order): Item;
    VAR result: Item;
  BEGIN
    IF count = 1 THEN
      result := Pop(list)
    ELSE
      result := Sorted(list, count DIV 2, before);
      result := Merge(result, Sorted(list, count - count DIV 2, before), before)
    END
    RETURN result
  END Sorted;

  PROCEDURE Digest(item: Item; VAR sum: INTEGER);
  BEGIN
    WHILE item # NIL DO
      sum := (sum * 3 + item.weight - item.price) MOD 1000000H;
      item := item.next
    END
  END Digest;

  PROCEDURE Run*;
    VAR list, item: Item; i, sum: INTEGER;
  BEGIN
    seed := 22;
    list := NIL;
    FOR i := 1 TO Count DO
      NEW(item);
      item.weight := Random();
      item.price := Random() DIV 256;
      item.next := list;
      list := item
    END;
    sum := 0;
    item := Sorted(list, Count, Lighter);
    Digest(item, sum);
    list := Sorted(item, Count, Dearer);
    Digest(list, sum);
    Report(sum)
  END Run;

END MergeSort.
