(** Takes the place of System, and from the boot on saves, renames, deletes and extends files
    without a pause. Step n leaves a file that is filled with the word n. *)
MODULE System;
  IMPORT Kernel, Files, Modules;

  VAR step: INTEGER;

  (* Scatters the names of successive steps over the directory. *)
  PROCEDURE MakeName(n: INTEGER; VAR name: ARRAY OF CHAR);
    VAR place: INTEGER;
  BEGIN
    n := n * 7919 MOD 100000;
    name[0] := "Z";
    FOR place := 5 TO 1 BY -1 DO
      name[place] := CHR(ORD("0") + n MOD 10);
      n := n DIV 10
    END;
    name[6] := 0X
  END MakeName;

  PROCEDURE Append(file: Files.File; word, count: INTEGER);
    VAR rider: Files.Rider;
  BEGIN
    Files.Set(rider, file, Files.Length(file));
    WHILE count > 0 DO
      Files.WriteInt(rider, word);
      DEC(count)
    END
  END Append;

  PROCEDURE Step(n: INTEGER);
    VAR file: Files.File; name: ARRAY 32 OF CHAR; result: INTEGER;
  BEGIN
    file := Files.New("Draft");
    Append(file, n, 250);
    Files.Register(file);
    MakeName(n, name);
    Files.Rename("Draft", name, result);
    IF (n >= 30) & ODD(n) THEN
      MakeName(n - 30, name);
      Files.Delete(name, result)
    END;
    file := Files.Old("Diary");
    Append(file, n, 100);
    Files.Close(file)
  END Step;

  (* The main loop, which would collect garbage, never starts. *)
  PROCEDURE Collect;
    VAR module: Modules.Module;
  BEGIN
    module := Modules.root;
    WHILE module # NIL DO
      Kernel.Mark(module.ptr);
      module := module.next
    END;
    Files.RestoreList;
    Kernel.Scan
  END Collect;

BEGIN
  FOR step := 0 TO 5000 DO
    Step(step);
    Collect
  END
END System.
