(** The files without which the system does not start: the object files of System and of all that was
    loaded before it. Commands ask here before they remove or replace a file. *)
MODULE StartFiles;
  IMPORT FileDir, Files, HostFiles, Modules, ModuleFiles, TextCalls;

  (* Whether name is that of the object file of module, which objectName then holds too. *)
  PROCEDURE IsObjectOf(name: ARRAY OF CHAR; module: Modules.Module; VAR objectName: FileDir.FileName): BOOLEAN;
  BEGIN
    ModuleFiles.GetFileName(module.name, ".rsc", objectName)
    RETURN objectName = name
  END IsObjectOf;

  (** Whether a command may remove or replace the file of this name. If not, the log says why.
      The start takes nothing from the shared folder. *)
  PROCEDURE MayChange*(name: ARRAY OF CHAR): BOOLEAN;
    VAR file: FileDir.FileName; module: Modules.Module; needed: BOOLEAN;
  BEGIN
    module := Modules.root;
    WHILE (module # NIL) & (module.name # "System") DO module := module.next END;
    WHILE (module # NIL) & ~IsObjectOf(name, module, file) DO module := module.next END;
    needed := (module # NIL) & ~HostFiles.Has(file) & (Files.Old(file) # NIL);
    IF needed THEN TextCalls.Refuse(file, " stays as it is: ", "the system needs it to start") END
    RETURN ~needed
  END MayChange;

END StartFiles.
