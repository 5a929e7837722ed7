(** Words and bit maps that are known by their addresses, for the heap, the file system and the loader.
    Addresses are word aligned. Ranges exclude their end. Bit n of a map is in its word n DIV 32. *)
MODULE RawMemory;
  IMPORT SYSTEM;

  PROCEDURE Word*(address: INTEGER): INTEGER;
    VAR word: INTEGER;
  BEGIN
    SYSTEM.GET(address, word)
    RETURN word
  END Word;

  PROCEDURE Clear*(address, end: INTEGER);
  BEGIN
    WHILE (end - address) MOD 32 # 0 DO
      SYSTEM.PUT(address, 0);
      INC(address, 4)
    END;
    WHILE address < end DO
      SYSTEM.PUT(address, 0);
      SYSTEM.PUT(address + 4, 0);
      SYSTEM.PUT(address + 8, 0);
      SYSTEM.PUT(address + 12, 0);
      SYSTEM.PUT(address + 16, 0);
      SYSTEM.PUT(address + 20, 0);
      SYSTEM.PUT(address + 24, 0);
      SYSTEM.PUT(address + 28, 0);
      INC(address, 32)
    END
  END Clear;

  (** Copies count bytes between areas of memory that do not overlap. They need not be aligned. *)
  PROCEDURE Move*(from, to, count: INTEGER);
    VAR byte: BYTE; stop, skew, shift, words: INTEGER; low, high, mask: SET;
  BEGIN
    stop := to + count;
    IF count >= 8 THEN
      WHILE to MOD 4 # 0 DO
        SYSTEM.GET(from, byte);
        SYSTEM.PUT(to, byte);
        INC(from);
        INC(to)
      END;
      words := (stop - to) DIV 4;
      skew := from MOD 4;
      IF skew = 0 THEN
        SYSTEM.COPY(from, to, words);
        INC(from, 4 * words);
        INC(to, 4 * words)
      ELSE  (* each word is made of the ends of two *)
        shift := 8 * skew;
        mask := {0 .. 31 - shift};
        DEC(from, skew);
        SYSTEM.GET(from, low);
        low := ROR(low, shift);
        REPEAT
          INC(from, 4);
          SYSTEM.GET(from, high);
          high := ROR(high, shift);
          SYSTEM.PUT(to, low * mask + (high - mask));
          low := high;
          INC(to, 4)
        UNTIL stop - to < 4;
        INC(from, skew)
      END
    END;
    WHILE to < stop DO
      SYSTEM.GET(from, byte);
      SYSTEM.PUT(to, byte);
      INC(from);
      INC(to)
    END
  END Move;

  (** Whether a word from address to end holds an aligned address from low up to high. *)
  PROCEDURE Mentions*(address, end, low, high: INTEGER): BOOLEAN;
    VAR word: INTEGER;
  BEGIN
    word := high;
    WHILE (address < end) & ((word >= high) OR (word < low) OR (word MOD 4 # 0)) DO
      SYSTEM.GET(address, word);
      INC(address, 4)
    END
    RETURN (word >= low) & (word < high) & (word MOD 4 = 0)
  END Mentions;

  PROCEDURE Bit*(map, n: INTEGER): BOOLEAN;
    RETURN SYSTEM.BIT(map + n DIV 32 * 4, n MOD 32)
  END Bit;

  PROCEDURE ClearBit*(map, n: INTEGER);
    VAR bits: SET;
  BEGIN
    INC(map, n DIV 32 * 4);
    SYSTEM.GET(map, bits);
    SYSTEM.PUT(map, bits - {n MOD 32})
  END ClearBit;

  (** Sets bit n, and tells whether it was clear. *)
  PROCEDURE TakeBit*(map, n: INTEGER): BOOLEAN;
    VAR bits: SET;
  BEGIN
    INC(map, n DIV 32 * 4);
    SYSTEM.GET(map, bits);
    SYSTEM.PUT(map, bits + {n MOD 32})
    RETURN ~(n MOD 32 IN bits)
  END TakeBit;

  (** Sets the bits from first to end, which are at least one. *)
  PROCEDURE SetBits*(map, first, end: INTEGER);
    VAR bits, wanted: SET; last: INTEGER;
  BEGIN
    last := map + (end - 1) DIV 32 * 4;
    INC(map, first DIV 32 * 4);
    wanted := LSL({0 .. 31}, first);
    WHILE map < last DO
      SYSTEM.GET(map, bits);
      SYSTEM.PUT(map, bits + wanted);
      wanted := {0 .. 31};
      INC(map, 4)
    END;
    SYSTEM.GET(map, bits);
    SYSTEM.PUT(map, bits + (wanted - LSL({1 .. 31}, end - 1)))
  END SetBits;

  (** The first bit from n to end that has this value, or else end. *)
  PROCEDURE NextBit*(map, n, end: INTEGER; value: BOOLEAN): INTEGER;
    VAR bits, flip: SET;
  BEGIN
    flip := SYSTEM.VAL(SET, ORD(value) - 1);
    INC(map, n DIV 32 * 4);
    SYSTEM.GET(map, bits);
    bits := ASR(bits / flip, n);
    WHILE (bits = {}) & (n < end) DO
      n := n DIV 32 * 32 + 32;
      INC(map, 4);
      SYSTEM.GET(map, bits);
      bits := bits / flip
    END;
    IF n < end THEN
      WHILE bits * {0 .. 3} = {} DO
        bits := ASR(bits, 4);
        INC(n, 4)
      ELSIF ~(0 IN bits) DO
        bits := ASR(bits, 1);
        INC(n)
      END
    END;
    IF n > end THEN
      n := end
    END
    RETURN n
  END NextBit;

  (** The last set bit at or before n. There must be one. *)
  PROCEDURE PreviousBit*(map, n: INTEGER): INTEGER;
    VAR bits: INTEGER;
  BEGIN
    bits := LSL(Word(map + n DIV 32 * 4), 31 - n MOD 32);
    WHILE bits = 0 DO
      n := n DIV 32 * 32 - 1;
      bits := Word(map + n DIV 32 * 4)
    ELSIF bits > 0 DO
      bits := LSL(bits, 1);
      DEC(n)
    END
    RETURN n
  END PreviousBit;

END RawMemory.
