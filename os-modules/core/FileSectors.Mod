(** Where on the disk the pages of an open file lie, and how a file header and its index sectors say that.

    An address is 0 if the page has no sector, and negated while no saved version of the file has it. *)
MODULE FileSectors;
  IMPORT Traps, Kernel, FileDir;

  CONST
    Direct = FileDir.SecTabSize;
    PerIndex = FileDir.IndexSize;
    MaxPages* = Direct + FileDir.ExTabSize * PerIndex;

  TYPE
    Index = POINTER TO RECORD
      sectors: FileDir.IndexSector
    END;

    (** The sector of each page. NEW leaves one empty. *)
    Table* = RECORD
      sectors: FileDir.SectorTable;
      indexes: ARRAY FileDir.ExTabSize OF Index
    END;

  (** The sector of page n. *)
  PROCEDURE Get*(table: Table; n: INTEGER): INTEGER;
    VAR address: INTEGER; index: Index;
  BEGIN
    IF n < Direct THEN
      address := table.sectors[n]
    ELSE
      index := table.indexes[(n - Direct) DIV PerIndex];
      address := 0;
      IF index # NIL THEN address := index.sectors[(n - Direct) MOD PerIndex] END
    END
    RETURN address
  END Get;

  PROCEDURE Set(VAR table: Table; n, address: INTEGER);
  BEGIN
    IF n < Direct THEN
      table.sectors[n] := address
    ELSE
      table.indexes[(n - Direct) DIV PerIndex].sectors[(n - Direct) MOD PerIndex] := address
    END
  END Set;

  (** Makes room in the table for page n. *)
  PROCEDURE Extend*(VAR table: Table; n: INTEGER);
    VAR index: Index;
  BEGIN
    IF (n >= Direct) & (table.indexes[(n - Direct) DIV PerIndex] = NIL) THEN
      NEW(index);
      Kernel.DeclarePlain(ORD(index));
      table.indexes[(n - Direct) DIV PerIndex] := index
    END
  END Extend;

  (** Gives page n, for which the table has room, a fresh sector near that of the page before. *)
  PROCEDURE Renew*(VAR table: Table; n: INTEGER);
    VAR near, address: INTEGER;
  BEGIN
    near := 0;
    IF n > 0 THEN near := ABS(Get(table, n - 1)) END;
    IF near = 0 THEN near := FileDir.DirRootAdr END;
    Kernel.AllocSector(near, address);
    Set(table, n, -address)
  END Renew;

  (** Empties the table up to page last, and frees the sectors that were never saved. *)
  PROCEDURE Clear*(VAR table: Table; last: INTEGER);
    VAR n, address: INTEGER;
  BEGIN
    FOR n := 0 TO last DO
      address := Get(table, n);
      IF address < 0 THEN Kernel.FreeSector(-address) END;
      IF address # 0 THEN Set(table, n, 0) END
    END
  END Clear;

  (** Tells the kernel that the sectors up to page last are in use. *)
  PROCEDURE Mark*(table: Table; last: INTEGER);
    VAR n: INTEGER;
  BEGIN
    FOR n := 0 TO last DO Kernel.MarkSector(ABS(Get(table, n))) END
  END Mark;

  (** Takes the sectors up to page last again after FileDir.Release, and sets whether they count as saved. *)
  PROCEDURE Claim*(VAR table: Table; last: INTEGER; saved: BOOLEAN);
    VAR n, address: INTEGER;
  BEGIN
    FOR n := 0 TO last DO
      address := Get(table, n);
      IF address > 0 THEN Kernel.MarkSector(address) END;
      IF saved THEN Set(table, n, ABS(address)) ELSE Set(table, n, -ABS(address)) END
    END
  END Claim;

  (** Fills an empty table from a header, and gives the length of the file. Damage is trap 13. *)
  PROCEDURE Load*(VAR table: Table; header: FileDir.FileHeader): INTEGER;
    VAR i, n, size: INTEGER;
  BEGIN
    size := header.aleng * FileDir.SectorSize + header.bleng;
    IF (header.mark # FileDir.HeaderMark) OR (header.aleng < 0) OR (header.aleng >= MaxPages)
      OR (header.bleng < 0) OR (header.bleng > FileDir.SectorSize) OR (size < FileDir.HeaderSize)
    THEN
      Traps.Raise(Traps.DiskError)
    END;
    table.sectors := header.sec;
    FOR i := 0 TO (header.aleng - Direct) DIV PerIndex DO
      Extend(table, Direct + i * PerIndex);
      Kernel.GetSector(header.ext[i], table.indexes[i].sectors)
    END;
    FOR n := 0 TO header.aleng DO
      IF Get(table, n) <= 0 THEN
        table.sectors[0] := 0;  (* or the collector might free it *)
        Traps.Raise(Traps.DiskError)
      END
    END;
    (* What the tables hold behind the last page is not this file's. *)
    n := (size - 1) DIV FileDir.SectorSize + 1;
    WHILE (n < Direct) OR ((n - Direct) MOD PerIndex # 0) DO
      Set(table, n, 0);
      INC(n)
    END
    RETURN size - FileDir.HeaderSize
  END Load;

  (** Fills in all of a header but name and date, and writes the index sectors that it lists. *)
  PROCEDURE Store*(table: Table; length: INTEGER; VAR header: FileDir.FileHeader);
    VAR index: FileDir.IndexSector; i, n: INTEGER;
  BEGIN
    header.mark := FileDir.HeaderMark;
    header.aleng := (length + FileDir.HeaderSize - 1) DIV FileDir.SectorSize;
    header.bleng := length + FileDir.HeaderSize - header.aleng * FileDir.SectorSize;
    FOR n := 0 TO Direct - 1 DO header.sec[n] := ABS(table.sectors[n]) END;
    FOR i := 0 TO FileDir.ExTabSize - 1 DO
      header.ext[i] := 0;
      IF Direct + i * PerIndex <= header.aleng THEN
        FOR n := 0 TO PerIndex - 1 DO index[n] := ABS(table.indexes[i].sectors[n]) END;
        Kernel.AllocSector(header.sec[0], header.ext[i]);
        Kernel.PutSector(header.ext[i], index)
      END
    END
  END Store;

END FileSectors.
