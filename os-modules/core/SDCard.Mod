(** The SD card on the SPI bus, which the boot ROM has initialised.
    Commands go byte by byte at the slow rate, data by words at the fast rate.
    A card that refuses or does not answer is the trap DiskError. *)
MODULE SDCard;
  IMPORT SYSTEM, Traps;

  CONST
    BlockBytes* = 512;

    DataPort = -48;
    ControlPort = -44;  (* bit 0 reads as "idle" *)
    Deselected = 0;
    Slow = 1;
    Fast = 5;

    ReadCommand = 17;
    WriteCommand = 24;
    ConditionsCommand = 58;
    CommandMark = 40H;
    Nothing = 0FFH;  (* what an idle line carries *)
    DataToken = 0FEH;
    Accepted = 5;
    HighCapacity = 40H;  (* in the first byte of the operating conditions *)
    Patience = 30000;  (* slow bytes: 0.6 s, longer than a card may take for a write *)

  VAR
    addressShift: INTEGER;  (* turns a block number into the argument of a command *)

  PROCEDURE Exchange(byte: INTEGER): INTEGER;
  BEGIN
    SYSTEM.PUT(DataPort, byte);
    REPEAT UNTIL SYSTEM.BIT(ControlPort, 0);
    SYSTEM.GET(DataPort, byte)
    RETURN byte MOD 100H
  END Exchange;

  PROCEDURE Send(byte: INTEGER);
  BEGIN
    SYSTEM.PUT(DataPort, byte MOD 100H);
    REPEAT UNTIL SYSTEM.BIT(ControlPort, 0)
  END Send;

  (* The card lets go of the bus only with a further clock. *)
  PROCEDURE Release;
  BEGIN
    SYSTEM.PUT(ControlPort, Deselected);
    Send(Nothing)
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
      byte := Exchange(Nothing);
      DEC(tries)
    UNTIL ((byte = Nothing) = silence) OR (tries = 0)
    RETURN byte
  END Await;

  PROCEDURE Command(number, argument: INTEGER);
  BEGIN
    SYSTEM.PUT(ControlPort, Slow);
    Require(Await(TRUE) = Nothing);
    Send(CommandMark + number);
    Send(ASR(argument, 24));
    Send(ASR(argument, 16));
    Send(ASR(argument, 8));
    Send(argument);
    Send(Nothing);  (* in place of a checksum *)
    Require(Await(FALSE) = 0)
  END Command;

  PROCEDURE PassChecksum;
  BEGIN
    SYSTEM.PUT(ControlPort, Slow);
    Send(Nothing);
    Send(Nothing)
  END PassChecksum;

  (** Reads a block to the word-aligned address. *)
  PROCEDURE Read*(block, address: INTEGER);
    VAR word, last: INTEGER;
  BEGIN
    Command(ReadCommand, LSL(block, addressShift));
    Require(Await(FALSE) = DataToken);
    SYSTEM.PUT(ControlPort, Fast);
    SYSTEM.PUT(DataPort, -1);
    last := address + BlockBytes - 4;
    REPEAT  (* each word is stored while the next one is under way *)
      REPEAT UNTIL SYSTEM.BIT(ControlPort, 0);
      SYSTEM.GET(DataPort, word);
      SYSTEM.PUT(DataPort, -1);
      SYSTEM.PUT(address, word);
      INC(address, 4)
    UNTIL address = last;
    REPEAT UNTIL SYSTEM.BIT(ControlPort, 0);
    SYSTEM.GET(DataPort, word);
    SYSTEM.PUT(last, word);
    PassChecksum;
    Release
  END Read;

  (** Writes a block from the word-aligned address. The next command waits until the card has done. *)
  PROCEDURE Write*(block, address: INTEGER);
    VAR word, end: INTEGER;
  BEGIN
    Command(WriteCommand, LSL(block, addressShift));
    Send(Nothing);  (* a card needs one byte between its reply and the token *)
    Send(DataToken);
    SYSTEM.PUT(ControlPort, Fast);
    end := address + BlockBytes;
    REPEAT
      SYSTEM.GET(address, word);
      REPEAT UNTIL SYSTEM.BIT(ControlPort, 0);
      SYSTEM.PUT(DataPort, word);
      INC(address, 4)
    UNTIL address = end;
    REPEAT UNTIL SYSTEM.BIT(ControlPort, 0);
    PassChecksum;
    Require(Await(FALSE) MOD 20H = Accepted);
    Release
  END Write;

  (** Asks the card whether it counts in blocks or in bytes. *)
  PROCEDURE Init*;
  BEGIN
    Command(ConditionsCommand, 0);
    IF ODD(Exchange(Nothing) DIV HighCapacity) THEN
      addressShift := 0
    ELSE
      addressShift := 9
    END;
    Send(Nothing);
    Send(Nothing);
    Send(Nothing);
    Release
  END Init;

END SDCard.
