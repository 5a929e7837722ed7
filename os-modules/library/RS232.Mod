(** The serial line. Each procedure waits for as long as the line needs.
    The typed senders put a tag in front of their value; the typed receivers expect none. *)
MODULE RS232;
  IMPORT SYSTEM;

  CONST
    DataPort = -56;
    StatusPort = -52;
    Received = 0;  (* bits of the status *)
    CanSend = 1;

    IntTag = 1;
    HexTag = 2;
    RealTag = 3;
    StringTag = 4;
    LineTag = 6;
    EndTag = 7;

  (** Sends the low byte of x. *)
  PROCEDURE Send*(x: INTEGER);
  BEGIN
    REPEAT UNTIL SYSTEM.BIT(StatusPort, CanSend);
    SYSTEM.PUT(DataPort, x MOD 100H)
  END Send;

  (** Receives a byte. *)
  PROCEDURE Rec*(VAR x: INTEGER);
  BEGIN
    REPEAT UNTIL SYSTEM.BIT(StatusPort, Received);
    SYSTEM.GET(DataPort, x)
  END Rec;

  PROCEDURE SendWord(tag, word: INTEGER);
    VAR shift: INTEGER;
  BEGIN
    Send(tag);
    FOR shift := 0 TO 24 BY 8 DO Send(ASR(word, shift)) END
  END SendWord;

  (** Sends 1 and the four bytes of x, the lowest first. *)
  PROCEDURE SendInt*(x: INTEGER);
  BEGIN
    SendWord(IntTag, x)
  END SendInt;

  (** Sends 2 and the four bytes of x, the lowest first. *)
  PROCEDURE SendHex*(x: INTEGER);
  BEGIN
    SendWord(HexTag, x)
  END SendHex;

  (** Sends 3 and the four bytes of x, the lowest first. *)
  PROCEDURE SendReal*(x: REAL);
  BEGIN
    SendWord(RealTag, ORD(x))
  END SendReal;

  (** Sends 4, the characters of x, and 0. *)
  PROCEDURE SendStr*(x: ARRAY OF CHAR);
    VAR i: INTEGER;
  BEGIN
    Send(StringTag);
    i := 0;
    WHILE (i < LEN(x)) & (x[i] # 0X) DO
      Send(ORD(x[i]));
      INC(i)
    END;
    Send(0)
  END SendStr;

  (** Receives four bytes, the lowest first. *)
  PROCEDURE RecInt*(VAR x: INTEGER);
    VAR shift, byte: INTEGER;
  BEGIN
    x := 0;
    FOR shift := 0 TO 24 BY 8 DO
      Rec(byte);
      INC(x, LSL(byte, shift))
    END
  END RecInt;

  (** Receives the bits of a real as RecInt would. *)
  PROCEDURE RecReal*(VAR x: REAL);
  BEGIN
    RecInt(SYSTEM.VAL(INTEGER, x))
  END RecReal;

  (** Receives up to and including a 0. x gets as much as fits, and always a 0X. *)
  PROCEDURE RecStr*(VAR x: ARRAY OF CHAR);
    VAR length, byte: INTEGER;
  BEGIN
    length := 0;
    Rec(byte);
    WHILE byte # 0 DO
      IF length < LEN(x) - 1 THEN
        x[length] := CHR(byte);
        INC(length)
      END;
      Rec(byte)
    END;
    x[length] := 0X
  END RecStr;

  (** Sends 6, which ends a line. *)
  PROCEDURE Line*;
  BEGIN
    Send(LineTag)
  END Line;

  (** Sends 7, which ends a transmission. *)
  PROCEDURE End*;
  BEGIN
    Send(EndTag)
  END End;

  (** Whether Rec would not have to wait. *)
  PROCEDURE Available*(): BOOLEAN;
    RETURN SYSTEM.BIT(StatusPort, Received)
  END Available;

END RS232.
