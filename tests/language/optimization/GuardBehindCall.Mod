(* A passed type test vouches for its own pointer and type alone. *)
MODULE GuardBehindCall;
  IMPORT Show;
  TYPE
    Node = POINTER TO NodeDesc;
    NodeDesc = RECORD END;
    Leaf = POINTER TO RECORD (NodeDesc) value: INTEGER END;
  VAR node: Node; leaf: Leaf;

  PROCEDURE Visit(first, second: Node);
  BEGIN
    IF first IS Leaf THEN
      Show.Int(first(Leaf).value);  (* prints 5 *)
      Show.Int(first(Leaf).value + 1);  (* prints 6 *)
      Show.Int(second(Leaf).value)  (* trap 2 *)
    END
  END Visit;

BEGIN
  NEW(node);
  NEW(leaf);
  leaf.value := 5;
  Visit(leaf, node)
END GuardBehindCall.
