(** What every random program imports: types, calls that the optimizer cannot see into,
    and the notes by which two runs are compared. The seed compiles it for both. *)
MODULE Probe;
  IMPORT SYSTEM, Kernel;

  CONST
    MaxNotes = 2000;
    NotedDepth = 2;  (* of the nodes behind a node *)

  TYPE
    Operation* = PROCEDURE (a: INTEGER; VAR b: INTEGER): INTEGER;
    Row* = ARRAY 6 OF INTEGER;
    Text* = ARRAY 7 OF CHAR;
    Word* = ARRAY 4 OF BYTE;
    TwoWords* = ARRAY 8 OF BYTE;
    Pair* = RECORD x*, y*: INTEGER END;
    Item* = RECORD
      b*: BYTE;
      c*: CHAR;
      f*: BOOLEAN;
      i*: INTEGER;
      s*: SET;
      r*: REAL;
      pair*: Pair;
      row*: Row;
      text*: Text
    END;
    Node* = POINTER TO NodeDesc;
    NodeDesc* = RECORD (Item)
      next*: Node;
      side*: Node;  (** Often NIL. *)
      op*: Operation
    END;
    Twig* = POINTER TO TwigDesc;
    TwigDesc* = RECORD (NodeDesc) weight*: INTEGER END;

    (** These are laid over other variables, and never allocated. *)
    IntegerView* = POINTER TO IntegerField;
    IntegerField = RECORD value*: INTEGER END;
    SetView* = POINTER TO SetField;
    SetField = RECORD value*: SET END;
    RealView* = POINTER TO RealField;
    RealField = RECORD value*: REAL END;
    WordView* = POINTER TO WordField;
    WordField = RECORD value*: Word END;
    PairView* = POINTER TO PairField;
    PairField = RECORD value*: Pair END;
    (** The start of an Item, with other types. *)
    Shadow* = POINTER TO ShadowDesc;
    ShadowDesc = RECORD bytes: Word; i*: REAL; s*: INTEGER; r*: SET END;

  VAR
    (** The host reads these two, and clears the count. *)
    count*: INTEGER;
    notes*: ARRAY MaxNotes OF INTEGER;
    (** Changed by Random. *)
    state*: INTEGER;

  PROCEDURE Note*(value: INTEGER);
  BEGIN
    IF count < MaxNotes THEN
      notes[count] := value;
      INC(count)
    ELSE
      notes[MaxNotes - 1] := notes[MaxNotes - 1] * 31 + value
    END
  END Note;

  PROCEDURE NoteItem*(item: Item);
    VAR k: INTEGER;
  BEGIN
    Note(item.b);
    Note(ORD(item.c));
    Note(ORD(item.f));
    Note(item.i);
    Note(ORD(item.s));
    Note(ORD(item.r));
    Note(item.pair.x);
    Note(item.pair.y);
    FOR k := 0 TO LEN(item.row) - 1 DO
      Note(item.row[k])
    END;
    FOR k := 0 TO LEN(item.text) - 1 DO
      Note(ORD(item.text[k]))
    END
  END NoteItem;

  PROCEDURE NoteNodes(node: Node; depth: INTEGER);
  BEGIN
    Note(ORD(node = NIL));
    IF node # NIL THEN
      NoteItem(node^);
      IF node IS Twig THEN
        Note(node(Twig).weight)
      END;
      IF depth > 0 THEN
        NoteNodes(node.next, depth - 1);
        NoteNodes(node.side, 0)
      END
    END
  END NoteNodes;

  PROCEDURE NoteNode*(node: Node);
  BEGIN
    NoteNodes(node, NotedDepth)
  END NoteNode;

  (** A number from -8 to 23. *)
  PROCEDURE Random*(): INTEGER;
  BEGIN
    state := state * 1021 + 24631
    RETURN ASR(state, 12) MOD 32 - 8
  END Random;

  (** An Operation. *)
  PROCEDURE Blend*(a: INTEGER; VAR b: INTEGER): INTEGER;
  BEGIN
    b := b + Random()
    RETURN a - b
  END Blend;

  (** Lets the client's own code run within a call of another module. *)
  PROCEDURE Apply*(operation: Operation; a: INTEGER): INTEGER;
    VAR b: INTEGER;
  BEGIN
    b := Random()
    RETURN operation(a, b) + b
  END Apply;

  (** Calls operation with a variable of any type as its INTEGER. *)
  PROCEDURE ApplyTo*(operation: Operation; VAR word: Word): INTEGER;
    RETURN operation(Random(), SYSTEM.VAL(INTEGER, word))
  END ApplyTo;

  (** Casts for a client that does not import SYSTEM. *)
  PROCEDURE ShadowOf*(node: Node): Shadow;
    RETURN SYSTEM.VAL(Shadow, node)
  END ShadowOf;

  PROCEDURE NewIntegerView*(VAR word: Word): IntegerView;
    RETURN SYSTEM.VAL(IntegerView, SYSTEM.ADR(word))
  END NewIntegerView;

  PROCEDURE NewSetView*(VAR word: Word): SetView;
    RETURN SYSTEM.VAL(SetView, SYSTEM.ADR(word))
  END NewSetView;

  PROCEDURE NewRealView*(VAR word: Word): RealView;
    RETURN SYSTEM.VAL(RealView, SYSTEM.ADR(word))
  END NewRealView;

  PROCEDURE NewWordView*(VAR word: Word): WordView;
    RETURN SYSTEM.VAL(WordView, SYSTEM.ADR(word))
  END NewWordView;

  PROCEDURE NewPairView*(VAR row: Row): PairView;
    RETURN SYSTEM.VAL(PairView, SYSTEM.ADR(row))
  END NewPairView;

  PROCEDURE Fill*(VAR item: Item);
    VAR k: INTEGER;
  BEGIN
    item.b := Random();
    item.c := CHR(Random() + 70);
    item.f := ODD(Random());
    item.i := Random();
    item.s := {1, Random() + 8};
    item.r := FLT(Random()) / 4.0;
    item.pair.x := Random();
    item.pair.y := Random();
    FOR k := 0 TO LEN(item.row) - 1 DO
      item.row[k] := Random()
    END;
    item.text := "abcdef"
  END Fill;

  (** One of two nodes that are each other's next. *)
  PROCEDURE Ring*(): Node;
    VAR node: Node; twig: Twig;
  BEGIN
    NEW(node);
    NEW(twig);
    Fill(node^);
    Fill(twig^);
    node.op := Blend;
    twig.op := Blend;
    node.next := twig;
    twig.next := node;
    twig.side := twig
    RETURN node
  END Ring;

  (** Collects garbage, and writes over some of it. *)
  PROCEDURE Collect*;
    VAR twig: Twig; k: INTEGER;
  BEGIN
    Kernel.Scan;
    FOR k := 1 TO 100 DO
      NEW(twig)
    END
  END Collect;

END Probe.
