(* A pointer's record needs no name, and the pointer stands for it as a base. *)
MODULE UnnamedBase;
  IMPORT Show;
  TYPE
    Node = POINTER TO RECORD next: Node END;
    Leaf = POINTER TO RECORD (Node) value: INTEGER END;
  VAR
    node: Node;
    leaf: Leaf;
BEGIN
  NEW(node);
  NEW(leaf);
  leaf.value := 4;
  node.next := leaf;
  Show.Bool(node IS Leaf);  (* prints FALSE *)
  Show.Int(node.next(Leaf).value)  (* prints 4 *)
END UnnamedBase.
