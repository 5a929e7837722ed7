(** Leaves references to itself in Keeper. *)
MODULE Lender;
  IMPORT SYSTEM, Kernel, Modules, Keeper;

  TYPE
    Item = POINTER TO RECORD (Keeper.ItemDesc) inner: Keeper.Item END;

  VAR own: Keeper.Item;

  PROCEDURE Answer(): INTEGER;
    RETURN own.value
  END Answer;

  PROCEDURE ToVariable*;
  BEGIN
    Keeper.Keep(Answer, NIL)
  END ToVariable;

  PROCEDURE ToField*;
    VAR item: Keeper.Item;
  BEGIN
    NEW(item);
    item.answer := Answer;
    Keeper.Keep(NIL, item)
  END ToField;

  PROCEDURE AsType*;
    VAR item: Item;
  BEGIN
    NEW(item);
    item.inner := own;
    Keeper.Keep(NIL, item)
  END AsType;

  PROCEDURE* Tick;
  END Tick;

  PROCEDURE AsInterrupt*;
  BEGIN
    Kernel.Install(SYSTEM.ADR(Tick), 4)
  END AsInterrupt;

  PROCEDURE FreeSelf*;
  BEGIN
    Modules.Free("Lender");
    Keeper.Disturb;
    ASSERT(Answer() = 42)
  END FreeSelf;

BEGIN
  NEW(own);
  own.value := 42
END Lender.
