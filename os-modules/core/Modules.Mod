(** Loads and frees modules, and finds their commands. Its body starts the system. *)
MODULE Modules;
  IMPORT SYSTEM, Traps, Keys, RawMemory, Kernel, Files, ModuleBlocks, ModuleFiles, ModuleTraps;

  CONST
    (** Values of res. *)
    Done* = 0;
    NotFound* = 1;  (** The module `importing` has no file. *)
    WrongVersion* = 2;  (** The file of `importing` is for the bare machine. *)
    WrongKey* = 3;  (** `importing` was compiled against another interface of `imported`. *)
    Damaged* = 4;  (** The file of `importing` is damaged, or its imports lead back to it. *)
    NoCommand* = 5;
    NoRoom* = 7;
    HasClients* = 1;  (** After Free. *)

  TYPE
    Module* = POINTER TO ModDesc;
    Command* = PROCEDURE;
    ModuleName* = ARRAY 32 OF CHAR;

    (** ModuleBlocks.Descriptor under the names that programs know. A freed block has an empty name. *)
    ModDesc* = RECORD
      name*: ModuleName;
      next*: Module;
      key*, num*, size*, refcnt*: INTEGER;
      data*, code*, imp*, cmd*, ent*, ptr*: INTEGER;
      reserved: INTEGER
    END;

    Block = ModuleBlocks.Block;

    (* A module that waits for its imports. The requests on the stack form a list. *)
    Request = RECORD
      name: ModuleName;
      client: INTEGER  (* the address of the request that has led to this one, or 0 *)
    END;
    RequestAddress = POINTER TO Request;

  VAR
    root*: Module;
    MTOrg*: INTEGER;  (** The address of the module table. *)
    AllocPtr*: INTEGER;  (** The end of the highest module. *)
    res*: INTEGER;
    importing*, imported*: ModuleName;

  PROCEDURE Publish;
  BEGIN
    root := SYSTEM.VAL(Module, ModuleBlocks.top);
    AllocPtr := ModuleBlocks.end
  END Publish;

  PROCEDURE Fail(result: INTEGER; name: ModuleName);
  BEGIN
    res := result;
    importing := name
  END Fail;

  PROCEDURE IsCyclic(request: Request): BOOLEAN;
    VAR client: RequestAddress;
  BEGIN
    client := SYSTEM.VAL(RequestAddress, request.client);
    WHILE (client # NIL) & (client.name # request.name) DO
      client := SYSTEM.VAL(RequestAddress, client.client)
    END
    RETURN client # NIL
  END IsCyclic;

  (* Puts an object whose imports are bound into memory and runs its body. *)
  PROCEDURE Start(VAR object: ModuleFiles.Object): Block;
    VAR block: Block; body: Command;
  BEGIN
    block := ModuleBlocks.Allocate(object.size);
    Publish;
    IF block = NIL THEN
      Fail(NoRoom, object.name)
    ELSE
      ModuleFiles.Load(object, block);
      IF object.sound THEN
        ModuleBlocks.Commit(block, object.name, object.pointers);
        IF Keys.stopping THEN
          ModuleTraps.StopPrograms(TRUE)
        END;
        body := SYSTEM.VAL(Command, object.body);
        body;
        res := Done
      ELSE
        Fail(Damaged, object.name);
        block := NIL
      END
    END
    RETURN block
  END Start;

  (* The module that is asked for, loaded if need be, or NIL. *)
  PROCEDURE Provide(request: Request): Block;
    VAR block, import: Block; object: ModuleFiles.Object; next: Request; key: INTEGER;
  BEGIN
    res := Done;
    block := ModuleBlocks.Named(request.name);
    IF block # NIL THEN
      (* it is loaded *)
    ELSIF ~ModuleFiles.Open(object, request.name) THEN
      Fail(NotFound, request.name)
    ELSIF ~object.sound OR IsCyclic(request) THEN
      Fail(Damaged, request.name)
    ELSIF object.version # ModuleFiles.Version THEN
      Fail(WrongVersion, request.name)
    ELSE
      next.client := SYSTEM.ADR(request);
      WHILE (res = Done) & ModuleFiles.NextImport(object, next.name, key) DO
        import := Provide(next);
        ModuleFiles.Bind(object, import);
        IF (import # NIL) & (import.key # key) THEN
          Fail(WrongKey, request.name);
          imported := next.name
        END
      END;
      IF ~object.sound THEN
        Fail(Damaged, request.name)
      ELSIF res = Done THEN
        block := Start(object)
      END
    END
    RETURN block
  END Provide;

  (** Gives the module of this name, after loading it and its imports if need be. On failure it gives NIL; see res. *)
  PROCEDURE Load*(name: ARRAY OF CHAR; VAR newmod: Module);
    VAR request: Request; i: INTEGER; block: Block;
  BEGIN
    RawMemory.Clear(SYSTEM.ADR(request), SYSTEM.ADR(request) + SYSTEM.SIZE(Request));
    i := 0;
    WHILE (i < LEN(name)) & (i < LEN(request.name) - 1) & (name[i] # 0X) DO
      request.name[i] := name[i];
      INC(i)
    END;
    block := Provide(request);
    IF res = NoRoom THEN
      (* The compiler takes half the room, and keeps nothing from one command to the next. *)
      ModuleBlocks.HideWithImports(ModuleBlocks.Named("Compiler"));
      Kernel.Scan;  (* before frames with stale addresses in them make it look used *)
      block := Provide(request)
    END;
    newmod := SYSTEM.VAL(Module, block)
  END Load;

  (** The exported procedure without parameters that has this name, or NIL with res = NoCommand. *)
  PROCEDURE ThisCommand*(mod: Module; name: ARRAY OF CHAR): Command;
    VAR command: Command; candidate: ModuleName; address, i: INTEGER;
  BEGIN
    command := NIL;
    res := NoCommand;
    IF (mod # NIL) & (mod.name[0] # 0X) THEN
      address := mod.cmd;
      WHILE (res # Done) & (RawMemory.Word(address) # 0) DO
        i := 0;
        REPEAT
          SYSTEM.GET(address + i, candidate[i]);
          INC(i)
        UNTIL candidate[i - 1] = 0X;
        INC(address, (i + 3) DIV 4 * 4);
        IF candidate = name THEN
          command := SYSTEM.VAL(Command, mod.code + RawMemory.Word(address));
          res := Done
        END;
        INC(address, 4)
      END
    END
    RETURN command
  END ThisCommand;

  (** Frees a module unless others import it, so that the next Load reads its file anew. Tasks, handlers and
      records that still refer to the old one go on working: its memory is reused only when none is left. *)
  PROCEDURE Free*(name: ARRAY OF CHAR);
    VAR block: Block;
  BEGIN
    res := Done;
    block := ModuleBlocks.Named(name);
    IF (block # NIL) & (block.clients > 0) THEN
      res := HasClients
    ELSIF block # NIL THEN
      ModuleBlocks.Hide(block);
      Kernel.Scan
    END
  END Free;

  (** Starts the modules of the boot area. Only the first call has an effect. *)
  PROCEDURE Init*;
  BEGIN
    IF root = NIL THEN
      Kernel.Init;
      ModuleBlocks.Init;
      Files.Init;
      ModuleBlocks.Open;
      ModuleTraps.Init;
      MTOrg := ModuleBlocks.TableOrigin;
      Publish
    END
  END Init;

  (* The body of Oberon does not return. If it cannot be loaded, the LEDs show 0E0H + res. *)
  PROCEDURE Boot;
    VAR oberon: Module;
  BEGIN
    Traps.GuardStack;
    Load("Oberon", oberon);
    LED(0E0H + res);
    REPEAT UNTIL FALSE
  END Boot;

BEGIN
  Init;
  SYSTEM.LDREG(Traps.StackPointer, Kernel.stackOrg);
  Boot
END Modules.
