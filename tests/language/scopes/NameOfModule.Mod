(* The module's own name is free for a declaration. *)
MODULE NameOfModule;
  IMPORT Show;
  VAR NameOfModule: INTEGER;
BEGIN
  NameOfModule := 7;
  Show.Int(NameOfModule)  (* prints 7 *)
END NameOfModule.
