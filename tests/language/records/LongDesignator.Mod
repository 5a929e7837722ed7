(* Selectors of all kinds combine. *)
MODULE LongDesignator;
  IMPORT Show;
  TYPE Node = POINTER TO RECORD rows: ARRAY 3 OF RECORD cells: ARRAY 2 OF INTEGER; next: Node
    END END;
  VAR
    nodes: ARRAY 2 OF Node;
    i: INTEGER;
BEGIN
  i := 1;
  NEW(nodes[i]);
  NEW(nodes[i].rows[2].next);
  nodes[i].rows[i + 1].next^.rows[i].cells[i] := 42;
  Show.Int(nodes[1]^.rows[2].next.rows[1].cells[1])  (* prints 42 *)
END LongDesignator.
