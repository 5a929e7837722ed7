(** The SD card on the SPI bus, which the boot ROM has initialised.
    Data go by words at the fast rate, and so do clocks that carry nothing. Commands and replies go
    byte by byte at the slow rate: other emulators take each exchange for one of their bytes.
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
    DataToken = 0FEH;
    Accepted = 5;
    HighCapacity = 40H;  (* in the first byte of the operating conditions *)
    Patience = 30000;  (* slow bytes: 0.6 s, longer than a card may take for a write *)

  VAR
    addressShift: INTEGER;  (* turns a block number into the argument of a command *)
    ready: BOOLEAN;  (* the last command was a read, so the card cannot be busy *)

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

  (* Four bytes of nothing, in a fifth of the time of a slow one. *)
  PROCEDURE Pause(control: INTEGER);
  BEGIN
    SYSTEM.PUT(ControlPort, control);
    SYSTEM.PUT(DataPort, -1);
    REPEAT UNTIL SYSTEM.BIT(ControlPort, 0)
  END Pause;

  (* The card lets go of the bus only with a further clock. *)
  PROCEDURE Release;
  BEGIN
    Pause(FastDeselected)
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
    Pause(Fast);
    SYSTEM.PUT(ControlPort, Slow);
    IF ~ready THEN
      Require(Await(TRUE) = Nothing)
    END;
    ready := FALSE;
    Send(CommandMark + number);
    Send(ASR(argument, 24));
    Send(ASR(argument, 16));
    Send(ASR(argument, 8));
    Send(argument);
    Send(Nothing);  (* in place of a checksum *)
    Require(Await(FALSE) = 0)
  END Command;

  (** Reads a block to an address, which need not be aligned. *)
  PROCEDURE Read*(block, address: INTEGER);
    VAR word, end: INTEGER;
  BEGIN
    Command(ReadCommand, LSL(block, addressShift));
    Require(Await(FALSE) = DataToken);
    SYSTEM.PUT(ControlPort, Fast);
    SYSTEM.PUT(DataPort, -1);
    end := address + BlockBytes;
    REPEAT  (* each word is stored while the next is under way; the last to come holds the checksum *)
      REPEAT UNTIL SYSTEM.BIT(ControlPort, 0);
      SYSTEM.GET(DataPort, word);
      SYSTEM.PUT(DataPort, -1);
      IF address MOD 4 = 0 THEN
        SYSTEM.PUT(address, word)
      ELSE
        SYSTEM.PUT(address, CHR(word));
        SYSTEM.PUT(address + 1, CHR(ASR(word, 8)));
        SYSTEM.PUT(address + 2, CHR(ASR(word, 16)));
        SYSTEM.PUT(address + 3, CHR(ASR(word, 24)))
      END;
      INC(address, 4)
    UNTIL address = end;
    REPEAT UNTIL SYSTEM.BIT(ControlPort, 0);
    Release;
    ready := TRUE
  END Read;

  (** Writes a block from the word-aligned address. The next command waits until the card has done. *)
  PROCEDURE Write*(block, address: INTEGER);
    VAR word, end: INTEGER;
  BEGIN
    Command(WriteCommand, LSL(block, addressShift));
    Pause(Fast);  (* a card needs a gap between its reply and the token *)
    SYSTEM.PUT(ControlPort, Slow);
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
    SYSTEM.PUT(ControlPort, Slow);
    Send(Nothing);  (* two bytes in place of a checksum *)
    Send(Nothing);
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
