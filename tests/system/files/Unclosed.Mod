(** Commands that write to listed files and do not close them, or close them late. *)
MODULE Unclosed;
  IMPORT Files;

  VAR file: Files.File; rider: Files.Rider; result: INTEGER;

  PROCEDURE Fill(count: INTEGER);
    VAR i: INTEGER;
  BEGIN
    FOR i := 0 TO count - 1 DO Files.WriteByte(rider, i + i DIV 256) END
  END Fill;

  PROCEDURE Begin*;
  BEGIN
    file := Files.New("Data");
    Files.Set(rider, file, 0)
  END Begin;

  (** Writes more pages than the cache has. *)
  PROCEDURE AfterRegister*;
  BEGIN
    Begin;
    Files.Register(file);
    Fill(40001)
  END AfterRegister;

  PROCEDURE ThenTrap*;
  BEGIN
    AfterRegister;
    ASSERT(file = NIL)
  END ThenTrap;

  PROCEDURE ThenSpin*;
  BEGIN
    AfterRegister;
    REPEAT UNTIL file = NIL
  END ThenSpin;

  PROCEDURE Open*;
  BEGIN
    file := Files.Old("Data");
    Files.Set(rider, file, 0)
  END Open;

  PROCEDURE Patch*;
  BEGIN
    Fill(3)
  END Patch;

  PROCEDURE PatchAndRegister*;
  BEGIN
    Fill(3);
    Files.Register(file)
  END PatchAndRegister;

  PROCEDURE PurgeAndPatch*;
  BEGIN
    Open;
    Files.Purge(file);
    Files.Set(rider, file, 0);
    Fill(3)
  END PurgeAndPatch;

  PROCEDURE PatchAndDelete*;
  BEGIN
    Fill(3);
    Files.Delete("Data", result)
  END PatchAndDelete;

  (** Leaves more files open than the heap could hold. *)
  PROCEDURE Many*;
    VAR name: ARRAY 4 OF CHAR; i: INTEGER;
  BEGIN
    name := "zzz";
    FOR i := 0 TO 1199 DO
      name[0] := CHR(ORD("x") + i DIV 676);
      name[1] := CHR(ORD("a") + i DIV 26 MOD 26);
      name[2] := CHR(ORD("a") + i MOD 26);
      file := Files.New(name);
      Files.Register(file);
      Files.Set(rider, file, 0);
      Fill(2)
    END
  END Many;

END Unclosed.
