MODULE Nodes;
  TYPE
    Node* = POINTER TO RECORD END;
    Leaf* = POINTER TO RECORD (Node) value*: INTEGER END;

  PROCEDURE IsLeaf*(node: Node): BOOLEAN;
    RETURN node IS Leaf
  END IsLeaf;
END Nodes.
