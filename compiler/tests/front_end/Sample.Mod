(* Uses every rule of the grammar. (* Comments nest. *) *)
MODULE Sample;
  IMPORT Low := SYSTEM;
  CONST
    Size* = 4 * 2;
    Half = 5.0E-1;
  TYPE
    Node* = POINTER TO NodeDesc;
    NodeDesc* = RECORD
      key*, weight: INTEGER;
      next: Node
    END;
    Leaf = POINTER TO RECORD (NodeDesc) name: ARRAY Size OF CHAR END;
    Test = PROCEDURE (node: Node; VAR hits: INTEGER): BOOLEAN;
  VAR
    grid: ARRAY Size, 2 OF INTEGER;
    root*: Node;
    test: Test;
    marks: SET;

  PROCEDURE Sum(numbers: ARRAY OF INTEGER): INTEGER;
    VAR i, sum: INTEGER;
  BEGIN
    sum := 0;
    FOR i := LEN(numbers) - 1 TO 0 BY -1 DO
      sum := sum + numbers[i] MOD 0FH
    END
    RETURN sum
  END Sum;

  PROCEDURE Visit*(node: Node; VAR hits: INTEGER);
    VAR x: REAL;

    PROCEDURE IsHeavy(node: Node): BOOLEAN;
      RETURN (node # NIL) & ~(node^.weight <= 1) OR FALSE
    END IsHeavy;

  BEGIN
    WHILE IsHeavy(node) DO
      node := node.next
    ELSIF hits > Size DO
      hits := hits DIV 2
    END;
    IF node IS Leaf THEN
      node(Leaf).name := "leaf"
    ELSIF hits IN marks THEN
      x := -Half / 2.0
    ELSE
      marks := {1, 3 .. hits}
    END;
    CASE hits OF
      0, 2 .. 4: INC(hits)
    | 1: hits := ORD(41X); DEC(hits)
    END;
    REPEAT
      DEC(hits)
    UNTIL hits < 0
  END Visit;

BEGIN
  test := NIL;
  grid[1, 0] := Sum(grid[0]) + Low.ADR($0F 3A$);
  NEW(root)
END Sample.
