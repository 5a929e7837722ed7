(** The heap's free space and the marking of its live blocks. Kernel decides when to do which.

    The heap is made of granules of 32 bytes. A block starts with the address of its type descriptor
    and a mark word; a pointer points behind these. Two bit maps describe the granules:

      used    belongs to a block that survived the last collection, or to a piece handed out since
      starts  is the first of such a block or piece

    A piece is zeroed and then filled with blocks from its start. A collection builds both maps anew
    from the blocks that it reaches, so garbage is never visited and there is no sweep.

    The low bits of a mark word tell the last collection that reached the block. The others link the
    blocks whose pointers are still to be followed, so marking needs no stack.

    The end of the heap is a reserve that programs never get. So however often they fill the rest,
    the desktop works, and the user can store each text and free the module that holds the heap. *)
MODULE KernelHeap;
  IMPORT SYSTEM, RawMemory;

  CONST
    HeaderBytes* = 8;

    (** Rights to the reserve, which are the granules of it that can be used. *)
    Program* = 0;  (** Commands and tasks. *)
    Desktop* = 256;  (** Typing, drawing and reporting a trap. *)
    Rescue* = 512;  (** Storing work and releasing memory. *)

    Granule = 32;
    MarkOffset = 4;
    PointersOffset = 16;  (* of the list of pointer offsets in a type descriptor *)
    ReserveGranules = Rescue;
    Ample = 64 * 1024;  (* free bytes that end a shortage *)
    MaxPlainTypes = 8;

  VAR
    usedBytes*: INTEGER;
    collecting*: BOOLEAN;  (** Between Begin and Finish. *)
    right*: INTEGER;  (** Of the code that is running. *)
    isShort*: BOOLEAN;  (** The heap has run full, and no collection has freed much since. *)
    origin, limit: INTEGER;  (* addresses *)
    used, starts: INTEGER;  (* where the maps would start if the heap began at address 0 *)
    mapsEnd: INTEGER;  (* the maps lie from limit to here *)
    reserve: INTEGER;  (* its first granule *)
    cursors: ARRAY 2 OF INTEGER;  (* granules where the searches for shared pieces and single blocks go on *)
    epoch: INTEGER;  (* of the last collection, from 1 to Granule - 1 *)
    pending: INTEGER;  (* the first block of the list, or 0 *)
    plainTypes: ARRAY MaxPlainTypes OF INTEGER;  (* descriptors of records that hold no address in a module *)
    plainCount: INTEGER;

  (* Take, among the granules from cursor up to bound. *)
  PROCEDURE TakeBelow(bound, least, most: INTEGER; VAR cursor, start, end: INTEGER);
    VAR first, last: INTEGER;
  BEGIN
    last := cursor;
    REPEAT
      first := RawMemory.NextBit(used, last, bound, FALSE);
      last := first + most DIV Granule;
      IF last > bound THEN
        last := bound
      END;
      last := RawMemory.NextBit(used, first, last, TRUE)
    UNTIL ((last - first) * Granule >= least) OR (last = bound);
    IF (last - first) * Granule >= least THEN
      cursor := last;
      RawMemory.Clear(first * Granule, last * Granule);
      RawMemory.SetBits(starts, first, first + 1);
      RawMemory.SetBits(used, first, last);
      INC(usedBytes, (last - first) * Granule);
      start := first * Granule;
      end := last * Granule
    ELSE
      start := 0;
      end := 0
    END
  END TakeBelow;

  (** Hands out a zeroed piece of `least` to `most` bytes, from start to end.
      Both are 0 if a collection must come first. *)
  PROCEDURE Take*(least, most: INTEGER; VAR start, end: INTEGER);
    VAR cursor: INTEGER;
  BEGIN
    (* A large block passes over holes that small ones can still use. *)
    TakeBelow(reserve, least, most, cursors[ORD(least = most)], start, end);
    IF (start = 0) & isShort THEN
      cursor := reserve;
      TakeBelow(reserve + right, least, least, cursor, start, end)  (* no rest for a program to fill *)
    END
  END Take;

  (** The bytes that a program can get in blocks of up to 128 before the next collection. The count may
      stop once they are ample. *)
  PROCEDURE FreeBytes*(): INTEGER;
    CONST Run = 128 DIV Granule;
    VAR first, last, free: INTEGER;
  BEGIN
    free := 0;
    last := origin DIV Granule;
    REPEAT
      first := RawMemory.NextBit(used, last, reserve, FALSE);
      last := RawMemory.NextBit(used, first, reserve, TRUE);
      INC(free, (last - first) DIV Run * (Run * Granule))
    UNTIL (last = reserve) OR (free >= Ample)
    RETURN free
  END FreeBytes;

  (** For Kernel, when no collection has made room: from now on Take turns to the reserve. *)
  PROCEDURE NoteShortage*;
  BEGIN
    isShort := TRUE
  END NoteShortage;

  (** Sets the right to the reserve: Program, Desktop or Rescue. A trap sets it to Desktop. *)
  PROCEDURE Allow*(newRight: INTEGER);
  BEGIN
    right := newRight
  END Allow;

  (* The block that holds the address, or 0. *)
  PROCEDURE BlockAround(address: INTEGER): INTEGER;
    VAR block, next, tag, size: INTEGER;
  BEGIN
    block := 0;
    IF RawMemory.Bit(used, address DIV Granule) THEN
      next := RawMemory.PreviousBit(starts, address DIV Granule) * Granule;
      REPEAT
        block := next;
        SYSTEM.GET(block, tag);
        IF tag = 0 THEN  (* the unfilled rest of a piece *)
          block := 0
        ELSE
          SYSTEM.GET(tag, size);
          next := block + size
        END
      UNTIL (block = 0) OR (next > address)
    END
    RETURN block
  END BlockAround;

  (* Puts the block of a pointer on the list, unless this collection has reached it before. *)
  PROCEDURE Reach(pointer: INTEGER);
    VAR mark: INTEGER;
  BEGIN
    IF (pointer >= origin) & (pointer < limit) & (pointer MOD Granule = HeaderBytes) THEN
      SYSTEM.GET(pointer + (MarkOffset - HeaderBytes), mark);
      IF mark MOD Granule # epoch THEN
        SYSTEM.PUT(pointer + (MarkOffset - HeaderBytes), pending + epoch);
        pending := pointer - HeaderBytes
      END
    END
  END Reach;

  (* Enters a block into both maps. *)
  PROCEDURE Keep(block, size: INTEGER);
    VAR offset, first, end: INTEGER; bits: SET;
  BEGIN
    INC(usedBytes, size);
    offset := block DIV (32 * Granule) * 4;
    first := block DIV Granule MOD 32;
    end := first + size DIV Granule;
    SYSTEM.GET(starts + offset, bits);
    SYSTEM.PUT(starts + offset, bits + {first});
    IF end < 32 THEN
      SYSTEM.GET(used + offset, bits);
      SYSTEM.PUT(used + offset, bits + (LSL({0 .. 31}, first) - LSL({0 .. 31}, end)))
    ELSE
      RawMemory.SetBits(used + offset, first, end)
    END
  END Keep;

  PROCEDURE FollowPending;
    VAR block, tag, word, offset: INTEGER;
  BEGIN
    WHILE pending # 0 DO
      block := pending;
      SYSTEM.GET(block + MarkOffset, word);
      pending := word - epoch;
      SYSTEM.GET(block, tag);
      SYSTEM.GET(tag, word);
      Keep(block, word);
      SYSTEM.GET(tag + PointersOffset, offset);
      WHILE offset >= 0 DO
        SYSTEM.GET(block + offset + HeaderBytes, word);
        IF word # 0 THEN
          Reach(word)
        END;
        INC(tag, 4);
        SYSTEM.GET(tag + PointersOffset, offset)
      END
    END
  END FollowPending;

  (** Starts a collection. Each word from address to end keeps the block that it may point into. *)
  PROCEDURE Begin*(address, end: INTEGER);
    VAR word: INTEGER;
  BEGIN
    collecting := TRUE;
    epoch := epoch MOD (Granule - 1) + 1;
    pending := 0;
    WHILE address < end DO
      SYSTEM.GET(address, word);
      IF (word >= origin) & (word < limit) THEN
        Reach(BlockAround(word) + HeaderBytes)
      END;
      INC(address, 4)
    END;
    RawMemory.Clear(limit, mapsEnd);
    usedBytes := 0;
    FollowPending
  END Begin;

  (** Keeps all that can be reached from a module's table of the addresses of its pointers. *)
  PROCEDURE MarkTable*(table: INTEGER);
    VAR address, pointer: INTEGER;
  BEGIN
    SYSTEM.GET(table, address);
    WHILE address # 0 DO
      SYSTEM.GET(address, pointer);
      Reach(pointer);
      INC(table, 4);
      SYSTEM.GET(table, address)
    END;
    FollowPending
  END MarkTable;

  (** Whether this collection has reached the block of a pointer. *)
  PROCEDURE IsMarked*(pointer: INTEGER): BOOLEAN;
    RETURN RawMemory.Word(pointer + (MarkOffset - HeaderBytes)) MOD Granule = epoch
  END IsMarked;

  PROCEDURE IsPlain(tag: INTEGER): BOOLEAN;
    VAR i: INTEGER;
  BEGIN
    i := 0;
    WHILE (i < plainCount) & (plainTypes[i] # tag) DO
      INC(i)
    END
    RETURN i < plainCount
  END IsPlain;

  (** Has Mentions pass over all records of the same type as this one, if the list has room. *)
  PROCEDURE DeclarePlain*(pointer: INTEGER);
    VAR tag: INTEGER;
  BEGIN
    SYSTEM.GET(pointer - HeaderBytes, tag);
    IF ~IsPlain(tag) & (plainCount < MaxPlainTypes) THEN
      plainTypes[plainCount] := tag;
      INC(plainCount)
    END
  END DeclarePlain;

  (** Whether a block marked so far has its type descriptor from data up to code, or holds an address
      from there up to high. *)
  PROCEDURE Mentions*(data, code, high: INTEGER): BOOLEAN;
    VAR granule, end, block, tag, size: INTEGER; found: BOOLEAN;
  BEGIN
    found := FALSE;
    end := limit DIV Granule;
    granule := RawMemory.NextBit(starts, origin DIV Granule, end, TRUE);
    WHILE (granule < end) & ~found DO
      block := granule * Granule;
      SYSTEM.GET(block, tag);
      SYSTEM.GET(tag, size);
      found := (tag >= data) & (tag < code)
        OR ~IsPlain(tag) & RawMemory.Mentions(block + HeaderBytes, block + size, code, high);
      granule := RawMemory.NextBit(starts, granule + size DIV Granule, end, TRUE)
    END
    RETURN found
  END Mentions;

  (** Ends a collection: all that is not marked is free. *)
  PROCEDURE Finish*;
  BEGIN
    IF limit - origin - usedBytes >= Ample THEN isShort := FALSE END;
    cursors[0] := origin DIV Granule;
    cursors[1] := origin DIV Granule;
    collecting := FALSE
  END Finish;

  (** Makes a heap and its maps from start, a multiple of 1024, to end.
      CompilerRoom reads the map `used`, and relies on where this puts it. *)
  PROCEDURE Init*(start, end: INTEGER);
    CONST BytesPerMapByte = 8 * Granule;
    VAR mapBytes: INTEGER;
  BEGIN
    mapBytes := (end - start) DIV (4 * BytesPerMapByte) * 4 + 4;
    origin := start;
    limit := (end - 2 * mapBytes) DIV Granule * Granule;
    used := limit - origin DIV BytesPerMapByte;
    starts := used + mapBytes;
    mapsEnd := limit + 2 * mapBytes;
    RawMemory.Clear(limit, mapsEnd);
    reserve := limit DIV Granule - ReserveGranules;
    right := Desktop;
    Finish
  END Init;

END KernelHeap.
