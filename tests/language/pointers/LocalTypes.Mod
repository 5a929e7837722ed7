(* A pointer may point to a local record that is declared later. *)
MODULE LocalTypes;
  IMPORT Show;

  PROCEDURE Run;
    TYPE
      List = POINTER TO Cell;
      Cell = RECORD value: INTEGER; next: List END;
    VAR list: List;
  BEGIN
    NEW(list);
    NEW(list.next);
    list.next.value := 2;
    Show.Int(list.next.value)  (* prints 2 *)
  END Run;

BEGIN
  Run
END LocalTypes.
