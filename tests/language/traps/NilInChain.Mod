(* Each pointer of a designator is checked. *)
MODULE NilInChain;
  TYPE
    Shape = POINTER TO ShapeDesc;
    ShapeDesc = RECORD id: INTEGER END;
  VAR
    list: POINTER TO RECORD next: Shape END;
    n: INTEGER;
BEGIN
  NEW(list);
  list.next := NIL;
  n := list.next.id  (* trap 4 *)
END NilInChain.
