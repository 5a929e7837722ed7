(* A client can allocate, test and extend a pointer type whose record has no name. *)
MODULE Main;
  IMPORT Nodes, Show;
  VAR
    node: Nodes.Node;
    leaf: Nodes.Leaf;
    bud: POINTER TO RECORD (Nodes.Leaf) END;
BEGIN
  NEW(leaf);
  NEW(bud);
  NEW(node);
  Show.Bool(node IS Nodes.Leaf);  (* prints FALSE *)
  Show.Bool(Nodes.IsLeaf(leaf));  (* prints TRUE *)
  Show.Bool(Nodes.IsLeaf(bud))  (* prints TRUE *)
END Main.
