(** The SD card on the SPI bus, which the boot ROM has initialised.

    An exchange moves a byte at the slow rate, or four at the fast rate in a fifth of that time.
    So everything goes by words, and the card's bytes are taken out of them one by one. Other
    emulators take any exchange outside a block for one byte. They get commands at the slow rate.

    A card that refuses or does not answer is the trap DiskError. *)
MODULE SDCard;
  IMPORT SYSTEM, Traps;

  CONST
    BlockBytes* = 512;

    DataPort = -48;
    ControlPort = -44;  (* bit 0 reads as "idle" *)
    Slow = 1;
    FastDeselected = 4;
    Fast = 5;

    ReadCommand = 17;
    WriteCommand = 24;
    ConditionsCommand = 58;
    CommandMark = 40H;
    Nothing = 0FFH;  (* what an idle line carries *)
    Silence = -1;  (* a word of that *)
    DataToken = 0FEH;
    Accepted = 5;
    HighCapacity = 40H;  (* in the first byte of the operating conditions *)
    Patience = 600000;  (* bytes: over 0.6 s, longer than a card may take for a write *)

  VAR
    rate: INTEGER;  (* for all but the contents of blocks *)
    received, unread: INTEGER;  (* the bytes of the last exchange, next one lowest, and their number *)
    addressShift: INTEGER;  (* turns a block number into the argument of a command *)
    ready: BOOLEAN;  (* the last command was a read, so the card cannot be busy *)

  PROCEDURE Finish;
  BEGIN
    REPEAT UNTIL SYSTEM.BIT(ControlPort, 0)
  END Finish;

  PROCEDURE Exchange(data: INTEGER): INTEGER;
  BEGIN
    SYSTEM.PUT(DataPort, data);
    Finish;
    SYSTEM.GET(DataPort, data)
    RETURN data
  END Exchange;

  (* Sends four bytes, the lowest first, and ignores what the card says meanwhile. *)
  PROCEDURE Send(word: INTEGER);
    VAR i: INTEGER;
  BEGIN
    IF rate = Fast THEN
      received := Exchange(word)
    ELSE
      FOR i := 0 TO 3 DO received := Exchange(ASR(word, 8 * i) MOD 100H) END
    END;
    unread := 0
  END Send;

  PROCEDURE Receive(): INTEGER;
    VAR byte: INTEGER;
  BEGIN
    IF (unread = 0) & (rate = Fast) THEN
      received := Exchange(Silence);
      unread := 4
    ELSIF unread = 0 THEN
      received := Exchange(Nothing);
      unread := 1
    END;
    byte := received MOD 100H;
    received := ASR(received, 8);
    DEC(unread)
    RETURN byte
  END Receive;

  PROCEDURE Skip(bytes: INTEGER);
    VAR i, byte: INTEGER;
  BEGIN
    FOR i := 1 TO bytes DO byte := Receive() END
  END Skip;

  (* The card lets go of the bus only with a further clock. *)
  PROCEDURE Release;
  BEGIN
    SYSTEM.PUT(ControlPort, FastDeselected);
    received := Exchange(Silence);
    unread := 0
  END Release;

  PROCEDURE Require(condition: BOOLEAN);
  BEGIN
    IF ~condition THEN
      Release;
      Traps.Raise(Traps.DiskError)
    END
  END Require;

  (* The next byte from the card, passing over those that say nothing, or those that say "busy". *)
  PROCEDURE Await(silence: BOOLEAN): INTEGER;
    VAR byte, tries: INTEGER;
  BEGIN
    tries := Patience;
    REPEAT
      byte := Receive();
      DEC(tries)
    UNTIL ((byte = Nothing) = silence) OR (tries = 0)
    RETURN byte
  END Await;

  PROCEDURE Packed(first, second, third, fourth: INTEGER): INTEGER;
    RETURN first MOD 100H + LSL(second MOD 100H, 8) + LSL(third MOD 100H, 16) + LSL(fourth, 24)
  END Packed;

  (* The last byte is in place of a checksum. *)
  PROCEDURE Ask(number, argument: INTEGER);
  BEGIN
    SYSTEM.PUT(ControlPort, rate);
    IF ~ready THEN
      Send(Silence);
      Require(Await(TRUE) = Nothing)
    END;
    ready := FALSE;
    Send(Packed(Nothing, Nothing, CommandMark + number, ASR(argument, 24)));
    Send(Packed(ASR(argument, 16), ASR(argument, 8), argument, Nothing))
  END Ask;

  PROCEDURE Command(number, argument: INTEGER);
  BEGIN
    Ask(number, argument);
    Require(Await(FALSE) = 0)
  END Command;

  PROCEDURE ReceiveTo(address, count: INTEGER);
    VAR at: INTEGER;
  BEGIN
    FOR at := address TO address + count - 1 DO SYSTEM.PUT(at, CHR(Receive())) END
  END ReceiveTo;

  (** Reads a block to an address, which need not be aligned. *)
  PROCEDURE Read*(block, address: INTEGER);
    VAR word, early, end: INTEGER;
  BEGIN
    Command(ReadCommand, LSL(block, addressShift));
    Require(Await(FALSE) = DataToken);
    SYSTEM.PUT(ControlPort, Fast);
    SYSTEM.PUT(DataPort, Silence);
    early := unread;  (* these came in one word with the token *)
    ReceiveTo(address, early);
    end := address + BlockBytes;
    INC(address, early);
    REPEAT  (* each word is stored while the next is under way *)
      Finish;
      SYSTEM.GET(DataPort, word);
      SYSTEM.PUT(DataPort, Silence);
      SYSTEM.PUT(address, CHR(word));
      SYSTEM.PUT(address + 1, CHR(ASR(word, 8)));
      SYSTEM.PUT(address + 2, CHR(ASR(word, 16)));
      SYSTEM.PUT(address + 3, CHR(ASR(word, 24)));
      INC(address, 4)
    UNTIL address + 4 > end;
    Finish;
    SYSTEM.GET(DataPort, received);
    unread := 4;
    ReceiveTo(address, end - address);
    Skip(2);  (* the checksum *)
    Release;
    ready := TRUE
  END Read;

  (** Writes a block from the word-aligned address. The next command waits until the card has done. *)
  PROCEDURE Write*(block, address: INTEGER);
    VAR word, end: INTEGER;
  BEGIN
    Command(WriteCommand, LSL(block, addressShift));
    Send(Packed(Nothing, Nothing, Nothing, DataToken));  (* a card needs a gap before the token *)
    SYSTEM.PUT(ControlPort, Fast);
    end := address + BlockBytes;
    REPEAT
      SYSTEM.GET(address, word);
      Finish;
      SYSTEM.PUT(DataPort, word);
      INC(address, 4)
    UNTIL address = end;
    Finish;
    SYSTEM.PUT(ControlPort, rate);
    Skip(2);  (* in place of a checksum *)
    Require(Await(FALSE) MOD 20H = Accepted);
    Release
  END Write;

  (* A card answers within two words. An emulator that sees only their first bytes hears no command. *)
  PROCEDURE FindRate;
    CONST LongestAnswer = 16;
    VAR first: INTEGER;
  BEGIN
    rate := Slow;
    SYSTEM.PUT(ControlPort, Slow);
    Require(Await(TRUE) = Nothing);
    ready := TRUE;
    rate := Fast;
    Ask(ConditionsCommand, Silence);
    first := Exchange(Silence);
    IF Exchange(Silence) = first THEN rate := Slow END;
    SYSTEM.PUT(ControlPort, rate);
    Skip(LongestAnswer);
    Release
  END FindRate;

  (** Finds out how the card takes commands, and whether it counts in blocks or in bytes. *)
  PROCEDURE Init*;
  BEGIN
    FindRate;
    Command(ConditionsCommand, 0);
    IF ODD(Receive() DIV HighCapacity) THEN
      addressShift := 0
    ELSE
      addressShift := 9
    END;
    Skip(3);
    Release
  END Init;

END SDCard.
