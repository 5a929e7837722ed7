(** Writes the object file, whose format is in docs/reference/formats.md. *)
MODULE CompilerObject;
  IMPORT Files, Errors := CompilerErrors, IR := CompilerIR, Unit := CompilerUnit, SourceMap := CompilerSourceMap,
    Linker := CompilerLinker;

  CONST
    MaxBytes = 1000000H;

  PROCEDURE Length(name: IR.Name): INTEGER;
    VAR length: INTEGER;
  BEGIN
    length := 0;
    WHILE name[length] # 0X DO INC(length) END
    RETURN length
  END Length;

  (* The bytes that the loader needs for the module. *)
  PROCEDURE LoadedSize(codeWords: INTEGER): INTEGER;
    VAR size, number: INTEGER;
  BEGIN
    IF Unit.bare THEN size := Unit.variableSize - 8 ELSE size := Unit.DataSize() END;
    INC(size, 4 * (codeWords + Unit.importCount + Unit.entryCount + Unit.pointers.length + 2));
    FOR number := 1 TO Unit.entryCount - 1 DO
      IF Unit.entries[number].command THEN
        INC(size, 8 + Length(Unit.entries[number].symbol(IR.Routine).name) DIV 4 * 4)
      END
    END
    RETURN size
  END LoadedSize;

  PROCEDURE WriteHeading(VAR rider: Files.Rider; size: INTEGER);
    VAR number: INTEGER;
  BEGIN
    Files.WriteString(rider, Unit.name);
    Unit.WriteInt(rider, Unit.key);
    Files.WriteByte(rider, ORD(~Unit.bare));
    Unit.WriteInt(rider, size);
    FOR number := 1 TO Unit.importCount DO
      Files.WriteString(rider, Unit.imports[number].name);
      Unit.WriteInt(rider, Unit.imports[number].key)
    END;
    Files.Write(rider, 0X)
  END WriteHeading;

  PROCEDURE WriteData(VAR rider: Files.Rider);
  BEGIN
    IF Unit.bare THEN
      Unit.WriteInt(rider, 0);
      Unit.WriteInt(rider, Unit.variableSize - 8);
      Unit.WriteInt(rider, 0)
    ELSE
      Unit.WriteInt(rider, 4 * Unit.descriptors.length);
      Unit.WriteWords(rider, Unit.descriptors);
      Unit.WriteInt(rider, Unit.variableSize);
      Unit.WriteInt(rider, 4 * Unit.strings.length);
      Unit.WriteWords(rider, Unit.strings)
    END
  END WriteData;

  PROCEDURE WriteEntries(VAR rider: Files.Rider);
    VAR number: INTEGER; symbol: IR.Symbol;
  BEGIN
    FOR number := 1 TO Unit.entryCount - 1 DO
      IF Unit.entries[number].command THEN
        symbol := Unit.entries[number].symbol;
        Files.WriteString(rider, symbol(IR.Routine).name);
        Unit.WriteInt(rider, 4 * symbol(IR.Routine).start)
      END
    END;
    Files.Write(rider, 0X);
    Unit.WriteInt(rider, Unit.entryCount);
    FOR number := 0 TO Unit.entryCount - 1 DO
      symbol := Unit.entries[number].symbol;
      IF symbol.kind = IR.Procedure THEN
        Unit.WriteInt(rider, 4 * symbol(IR.Routine).start)
      ELSE
        Unit.WriteInt(rider, symbol.offset)
      END
    END
  END WriteEntries;

  (** Writes and registers the object file of the linked module. *)
  PROCEDURE Write*(codeWords: INTEGER);
    VAR file: Files.File; rider: Files.Rider; body: IR.Routine; size: INTEGER;
  BEGIN
    size := LoadedSize(codeWords);
    IF size > MaxBytes THEN Errors.Fail("the module takes more than the 16 MiB that the machine can address") END;
    body := Unit.entries[0].symbol(IR.Routine);
    file := Unit.NewFile(".rsc");
    Files.Set(rider, file, 0);
    WriteHeading(rider, size);
    WriteData(rider);
    Unit.WriteInt(rider, codeWords);
    Linker.Write(rider, body);
    WriteEntries(rider);
    Unit.WriteWords(rider, Unit.pointers);
    Unit.WriteInt(rider, -1);
    Unit.WriteInt(rider, Linker.callChain);
    Unit.WriteInt(rider, Linker.loadChain);
    Unit.WriteInt(rider, Unit.lastSlot);
    Unit.WriteInt(rider, 4 * body.start);
    Files.Write(rider, "O");
    Files.Write(rider, "C");
    Files.WriteInt(rider, Unit.checksum);
    SourceMap.Write(rider);
    Files.Register(file)
  END Write;

END CompilerObject.
