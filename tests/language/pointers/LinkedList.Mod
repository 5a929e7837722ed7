(* A pointer type may precede its record. *)
MODULE LinkedList;
  IMPORT Show;
  TYPE
    List = POINTER TO Cell;
    Cell = RECORD value: INTEGER; next: List END;
  VAR
    list, cell: List;
    i: INTEGER;
BEGIN
  list := NIL;
  FOR i := 1 TO 3 DO
    NEW(cell);
    cell.value := i;
    cell.next := list;
    list := cell
  END;
  WHILE list # NIL DO
    Show.Int(list.value);  (* prints 3, 2, 1 *)
    list := list.next
  END
END LinkedList.
