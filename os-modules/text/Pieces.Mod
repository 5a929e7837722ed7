(** Sequences of characters as chains of pieces, and their form in a file.

    A piece names a stretch of some file and its looks. Those files only grow, so editing never
    moves a character: it cuts and links pieces. *)
MODULE Pieces;
  IMPORT SYSTEM, Kernel, FilePages, Files, Fonts;

  CONST
    Tag* = 0F1H;  (** The first byte of a formatted text. *)
    DefaultColor* = 15;
    CR = 0DX;
    LF = 0AX;
    MaxFonts = 31;  (* in one file *)
    BlockSize = 512;

    (** Why a formatted text could not be loaded. *)
    Sound* = 0;
    BadStart* = 1;
    BadFont* = 2;
    BadRun* = 3;
    BadTotal* = 4;

  TYPE
    Piece* = POINTER TO PieceDesc;
    PieceDesc* = RECORD
      file*: FilePages.File;
      offset*, length*: INTEGER;  (** Only the head of a chain has the length 0. *)
      font*: Fonts.Font;
      color*, raise*: INTEGER;
      prev*, next*: Piece
    END;

    (** A ring of pieces around a head. *)
    Chain* = RECORD
      head*: Piece;
      near*: Piece;  (** The piece found last, where the next search starts. *)
      nearStart*: INTEGER  (** Its position. *)
    END;

  (** An empty ring. *)
  PROCEDURE NewRing*(): Piece;
    VAR head: Piece;
  BEGIN
    NEW(head);
    Kernel.DeclarePlain(ORD(head));
    head.prev := head;
    head.next := head
    RETURN head
  END NewRing;

  (** Makes chain the ring around head. *)
  PROCEDURE Open*(VAR chain: Chain; head: Piece);
  BEGIN
    chain.head := head;
    chain.near := head.next;
    chain.nearStart := 0
  END Open;

  PROCEDURE Link(first, second: Piece);
  BEGIN
    first.next := second;
    second.prev := first
  END Link;

  PROCEDURE SameLooks(a, b: PieceDesc): BOOLEAN;
    RETURN (a.font = b.font) & (a.color = b.color) & (a.raise = b.raise)
  END SameLooks;

  PROCEDURE Continues(first, second: PieceDesc): BOOLEAN;
    RETURN (first.file = second.file) & (first.offset + first.length = second.offset)
      & SameLooks(first, second) & (first.length > 0)
  END Continues;

  (** Adds the characters that model describes to the end of the ring around head. *)
  PROCEDURE Add*(head: Piece; model: PieceDesc);
    VAR piece: Piece;
  BEGIN
    IF Continues(head.prev^, model) THEN
      INC(head.prev.length, model.length)
    ELSIF model.length > 0 THEN
      NEW(piece);
      piece^ := model;
      Link(head.prev, piece);
      Link(piece, head)
    END
  END Add;

  (** Makes chain.near the piece that holds position pos, or the head if pos is the length. *)
  PROCEDURE Find*(VAR chain: Chain; pos: INTEGER);
    VAR piece: Piece; start: INTEGER;
  BEGIN
    piece := chain.near;
    start := chain.nearStart;
    IF pos < start DIV 2 THEN
      piece := chain.head.next;
      start := 0
    END;
    WHILE pos < start DO
      piece := piece.prev;
      DEC(start, piece.length)
    ELSIF (pos >= start + piece.length) & (piece # chain.head) DO
      INC(start, piece.length);
      piece := piece.next
    END;
    chain.near := piece;
    chain.nearStart := start
  END Find;

  (** The piece that starts at pos, cut from a longer one if need be. It becomes chain.near. *)
  PROCEDURE Cut*(VAR chain: Chain; pos: INTEGER): Piece;
    VAR front, back: Piece;
  BEGIN
    Find(chain, pos);
    IF chain.nearStart < pos THEN
      front := chain.near;
      NEW(back);
      back^ := front^;
      front.length := pos - chain.nearStart;
      INC(back.offset, front.length);
      DEC(back.length, front.length);
      Link(back, front.next);
      Link(front, back);
      chain.near := back;
      chain.nearStart := pos
    END
    RETURN chain.near
  END Cut;

  (* Makes one piece of piece and the one before it, if they fit together. *)
  PROCEDURE Heal(VAR chain: Chain; piece: Piece);
    VAR before: Piece;
  BEGIN
    before := piece.prev;
    IF Continues(before^, piece^) THEN
      IF chain.near = piece THEN
        chain.near := before;
        DEC(chain.nearStart, before.length)
      END;
      INC(before.length, piece.length);
      Link(before, piece.next)
    END
  END Heal;

  (** Moves all pieces of the ring around source into chain at pos. *)
  PROCEDURE Insert*(VAR chain: Chain; pos: INTEGER; source: Piece);
    VAR behind, first: Piece;
  BEGIN
    first := source.next;
    IF first # source THEN
      behind := Cut(chain, pos);
      Link(behind.prev, first);
      Link(source.prev, behind);
      Link(source, source);
      chain.near := first;
      Heal(chain, behind);
      Heal(chain, first)
    END
  END Insert;

  (** Moves the characters from beg up to end out of chain, and gives them as a ring. *)
  PROCEDURE Remove*(VAR chain: Chain; beg, end: INTEGER): Piece;
    VAR head, first, behind, last: Piece;
  BEGIN
    head := NewRing();
    IF beg < end THEN
      first := Cut(chain, beg);
      behind := Cut(chain, end);
      last := behind.prev;
      Link(first.prev, behind);
      Link(head, first);
      Link(last, head);
      chain.nearStart := beg;
      Heal(chain, behind)
    END
    RETURN head
  END Remove;

  (** Adds a copy of the characters from beg up to end to the ring around head. *)
  PROCEDURE Copy*(VAR chain: Chain; beg, end: INTEGER; head: Piece);
    VAR part: PieceDesc;
  BEGIN
    WHILE beg < end DO
      Find(chain, beg);
      part := chain.near^;
      INC(part.offset, beg - chain.nearStart);
      DEC(part.length, beg - chain.nearStart);
      IF part.length > end - beg THEN part.length := end - beg END;
      Add(head, part);
      INC(beg, part.length)
    END
  END Copy;

  (* Plain files *)

  (* Whether the first line of file ends in LF or CR LF. *)
  PROCEDURE HasHostLines(file: Files.File): BOOLEAN;
    VAR rider: Files.Rider; ch: CHAR;
  BEGIN
    Files.Set(rider, file, 0);
    REPEAT Files.Read(rider, ch) UNTIL (ch = CR) OR (ch = LF) OR rider.eof;
    IF ch = CR THEN Files.Read(rider, ch) END
    RETURN ch = LF
  END HasHostLines;

  (* A scratch copy of file in which every line ends in CR. *)
  PROCEDURE WithOberonLines(file: Files.File): Files.File;
    VAR copy: Files.File; from, to: Files.Rider; block: ARRAY BlockSize OF BYTE;
      left, count, kept, i: INTEGER; byte, before: BYTE;
  BEGIN
    copy := Files.New("");
    Files.Set(from, file, 0);
    Files.Set(to, copy, 0);
    before := 0;
    left := Files.Length(file);
    WHILE left > 0 DO
      IF left < BlockSize THEN count := left ELSE count := BlockSize END;
      Files.ReadBytes(from, block, count);
      kept := 0;
      FOR i := 0 TO count - 1 DO
        byte := block[i];
        IF byte # ORD(LF) THEN
          block[kept] := byte;
          INC(kept)
        ELSIF before # ORD(CR) THEN
          block[kept] := ORD(CR);
          INC(kept)
        END;
        before := byte
      END;
      Files.WriteBytes(to, block, kept);
      DEC(left, count)
    END
    RETURN copy
  END WithOberonLines;

  (** Makes chain the bytes of file from offset on, in the default looks, and gives their number. *)
  PROCEDURE LoadBytes*(VAR chain: Chain; file: Files.File; offset: INTEGER): INTEGER;
    VAR all: PieceDesc; head: Piece;
  BEGIN
    all.file := SYSTEM.VAL(FilePages.File, file);
    all.offset := offset;
    all.length := Files.Length(file) - offset;
    all.font := Fonts.Default;
    all.color := DefaultColor;
    all.raise := 0;
    head := NewRing();
    Add(head, all);
    Open(chain, head)
    RETURN all.length
  END LoadBytes;

  (** Makes chain the lines of a plain file, and gives their length. *)
  PROCEDURE LoadPlain*(VAR chain: Chain; file: Files.File): INTEGER;
  BEGIN
    IF HasHostLines(file) THEN file := WithOberonLines(file) END
    RETURN LoadBytes(chain, file, 0)
  END LoadPlain;

  (* Formatted files: where the characters start, runs of equal looks, 0, length, characters *)

  (** Makes chain the formatted text at rider, sets length, and moves rider behind the text.
      If the result is not Sound, chain and length mean nothing. *)
  PROCEDURE Load*(VAR chain: Chain; VAR rider: Files.Rider; VAR length: INTEGER): INTEGER;
    VAR fonts: ARRAY MaxFonts + 1 OF Fonts.Font; name: ARRAY 32 OF CHAR; run: PieceDesc;
      head: Piece; damage, fontCount, start, size: INTEGER; number, byte: BYTE;
  BEGIN
    head := NewRing();
    size := Files.Length(Files.Base(rider));
    Files.ReadInt(rider, start);
    damage := Sound;
    IF (start <= Files.Pos(rider)) OR (start > size) THEN damage := BadStart END;
    run.file := SYSTEM.VAL(FilePages.File, Files.Base(rider));
    run.offset := start;
    fontCount := 0;
    Files.ReadByte(rider, number);
    WHILE (damage = Sound) & (number # 0) DO
      IF (number = fontCount + 1) & (number <= MaxFonts) THEN
        Files.ReadString(rider, name);
        fonts[number] := Fonts.This(name);
        INC(fontCount)
      END;
      Files.ReadByte(rider, byte);
      run.color := byte;
      Files.ReadByte(rider, byte);
      run.raise := ASR(LSL(byte, 24), 24);
      Files.ReadInt(rider, run.length);
      IF number > fontCount THEN
        damage := BadFont
      ELSIF (run.length < 0) OR (run.length > size - run.offset) OR (Files.Pos(rider) > start) THEN
        damage := BadRun
      ELSE
        run.font := fonts[number];
        Add(head, run);
        INC(run.offset, run.length);
        Files.ReadByte(rider, number)
      END
    END;
    IF damage = Sound THEN
      Files.ReadInt(rider, length);
      IF length # run.offset - start THEN damage := BadTotal END;
      Files.Set(rider, Files.Base(rider), run.offset);
      Open(chain, head)
    END
    RETURN damage
  END Load;

  PROCEDURE StoreRuns(head: Piece; VAR rider: Files.Rider);
    VAR fonts: ARRAY MaxFonts + 1 OF Fonts.Font; piece, first: Piece;
      count, number, length: INTEGER;
  BEGIN
    count := 0;
    piece := head.next;
    WHILE piece # head DO
      first := piece;
      length := 0;
      REPEAT
        INC(length, piece.length);
        piece := piece.next
      UNTIL (piece = head) OR ~SameLooks(first^, piece^);
      number := 1;
      WHILE (number <= count) & (fonts[number] # first.font) DO INC(number) END;
      IF number > MaxFonts THEN number := 1 END;
      Files.WriteByte(rider, number);
      IF number > count THEN
        count := number;
        fonts[number] := first.font;
        Files.WriteString(rider, first.font.name)
      END;
      Files.WriteByte(rider, first.color);
      Files.WriteByte(rider, first.raise);
      Files.WriteInt(rider, length)
    END;
    Files.WriteByte(rider, 0)
  END StoreRuns;

  (** Writes the length characters of chain at rider as a formatted text, without the tag. *)
  PROCEDURE Store*(chain: Chain; length: INTEGER; VAR rider: Files.Rider);
    VAR front: Files.Rider; piece: Piece; block: ARRAY BlockSize OF BYTE; done, count: INTEGER;
  BEGIN
    front := rider;
    Files.WriteInt(rider, 0);
    StoreRuns(chain.head, rider);
    Files.WriteInt(rider, length);
    Files.WriteInt(front, Files.Pos(rider));
    piece := chain.head.next;
    WHILE piece # chain.head DO
      done := 0;
      WHILE done < piece.length DO
        count := piece.length - done;
        IF count > BlockSize THEN count := BlockSize END;
        FilePages.Read(piece.file, piece.offset + done, SYSTEM.ADR(block), count);
        Files.WriteBytes(rider, block, count);
        INC(done, count)
      END;
      piece := piece.next
    END
  END Store;

END Pieces.
