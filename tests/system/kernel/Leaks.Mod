(** Ways to fill the heap and to hold on to it. *)
MODULE Leaks;
  IMPORT Texts, Oberon;

  TYPE
    Node = POINTER TO NodeDesc;
    NodeDesc = RECORD next: Node END;
    LargeNode = POINTER TO RECORD (NodeDesc) bytes: ARRAY 3000 OF BYTE END;

  VAR
    list: Node;
    text: Texts.Text;
    writer: Texts.Writer;
    task: Oberon.Task;

  PROCEDURE Small*;
    VAR node: Node;
  BEGIN
    REPEAT NEW(node); node.next := list; list := node UNTIL FALSE
  END Small;

  PROCEDURE Large*;
    VAR node: LargeNode;
  BEGIN
    REPEAT NEW(node); node.next := list; list := node UNTIL FALSE
  END Large;

  (** The system makes these records. *)
  PROCEDURE Pieces*;
  BEGIN
    REPEAT Texts.Write(writer, "x"); Texts.Insert(text, 0, writer.buf) UNTIL FALSE
  END Pieces;

  PROCEDURE InTask*;
  BEGIN
    Oberon.Install(task)
  END InTask;

BEGIN
  NEW(text);
  Texts.Open(text, "");
  Texts.OpenWriter(writer);
  task := Oberon.NewTask(Small, 0)
END Leaks.
