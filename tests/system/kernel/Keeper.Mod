(** Holds on to what Lender has left, and tries to make its memory be reused. *)
MODULE Keeper;
  IMPORT Modules;

  TYPE
    Function* = PROCEDURE (): INTEGER;
    Item* = POINTER TO ItemDesc;
    ItemDesc* = RECORD value*: INTEGER; answer*: Function END;

  VAR
    answer: Function;
    item: Item;

  PROCEDURE Keep*(function: Function; record: Item);
  BEGIN
    answer := function;
    item := record
  END Keep;

  PROCEDURE Drop*;
  BEGIN
    Keep(NIL, NIL)
  END Drop;

  PROCEDURE Disturb*;
    VAR module: Modules.Module; garbage: Item; i: INTEGER;
  BEGIN
    Modules.Load("Filler", module);
    ASSERT(module # NIL);
    FOR i := 1 TO 30000 DO NEW(garbage) END;
    Modules.Free("Filler")
  END Disturb;

  PROCEDURE Use*;
  BEGIN
    Disturb;
    ASSERT((answer = NIL) OR (answer() = 42));
    ASSERT((item = NIL) OR (item.answer = NIL) OR (item.answer() = 42))
  END Use;

END Keeper.
