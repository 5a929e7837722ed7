(** Finds the symbol files of the imports, has each read once, and numbers the modules for the loader. *)
MODULE CompilerImports;
  IMPORT Files, Errors := CompilerErrors, Room := CompilerRoom, IR := CompilerIR, Unit := CompilerUnit,
    Names := CompilerNames, Types := CompilerTypes, Symbols := CompilerSymbols;

  VAR
    modules: Types.Module;

  PROCEDURE InterfaceOf(name: Names.Name): Symbols.Interface;
    VAR module: Types.Module; new: Symbols.Interface;
  BEGIN
    module := modules;
    WHILE (module # NIL) & (module.name # name) DO module := module.next END;
    IF module = NIL THEN
      NEW(new);
      Room.CheckHeap(new = NIL);
      new.name := name;
      new.next := modules;
      modules := new;
      module := new
    END
    RETURN module(Symbols.Interface)
  END InterfaceOf;

  PROCEDURE Load(name: Names.Name): Symbols.Interface;
    VAR module: Symbols.Interface; file: Files.File; fileName: Unit.FileName;
  BEGIN
    module := InterfaceOf(name);
    IF module.state = Symbols.Unread THEN
      Unit.GetFileName(name.text, Symbols.Extension, fileName);
      IF name.text = Unit.name THEN
        Errors.Detail(name.text);
        Errors.Fail("`%` imports itself")
      END;
      file := Files.Old(fileName);
      IF file = NIL THEN
        Errors.Detail(name.text);
        Errors.Fail("`%` has no symbol file: compile it first (imports cannot form a cycle)")
      END;
      Symbols.Read(module, file, Load)
    END
    RETURN module
  END Load;

  PROCEDURE List(module: Types.Module);
    VAR name: IR.Name;
  BEGIN
    IF module.number = 0 THEN
      IF Unit.importCount = Unit.MaxImports THEN
        Errors.Detail(module.name.text);
        Errors.Fail("too many imports: the loader allows 15, and `%` is one more (re-exported types count too)")
      END;
      Names.Spell(module.name, name);
      Unit.AddImport(name, module.key);
      module.number := Unit.importCount
    END
  END List;

  (** The module of a name in the import list. All are announced before the first is imported. *)
  PROCEDURE Announce*(name: Names.Name): Types.Module;
    VAR module: Symbols.Interface;
  BEGIN
    module := InterfaceOf(name);
    module.isDeclared := TRUE
    RETURN module
  END Announce;

  (** Reads the interface of a module, if it was announced, for the name at position. It joins the
      imports, and so do the modules whose types it mentions. *)
  PROCEDURE Import*(module: Types.Module; position: INTEGER);
    VAR origin: Types.Object;
  BEGIN
    IF module IS Symbols.Interface THEN
      Errors.Blame(position);
      List(Load(module.name));
      origin := module.origins;
      WHILE origin # NIL DO
        List(origin.module);
        origin := origin.next
      END
    END
  END Import;

  (** Forgets the imports. *)
  PROCEDURE Close*;
  BEGIN
    WHILE modules # NIL DO
      modules.members := NIL;
      modules := modules.next
    END
  END Close;

END CompilerImports.
