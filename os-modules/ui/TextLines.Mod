(** Breaks a text into the lines of the screen, measures them and draws them.
    A line that is too wide wraps behind a blank, and a line is as high as its fonts need.
    The characters of the line used last stay in a buffer, so measuring and drawing it take one reading. *)
MODULE TextLines;
  IMPORT Kernel, Fonts, Texts;

  CONST
    Wrapped* = 0;  (** how a line ends *)
    LineEnd* = 1;
    TextEnd* = 2;

    TAB = 9X;
    CR = 0DX;
    MaxLength = 1000;  (* a line with more characters wraps, however narrow it is *)
    MaxRuns = 128;  (* so does one with more runs *)
    Portion = 64;  (* the most characters that are read before they are measured *)
    Unlimited = 10000000H;
    TabWidth = 32;  (* a power of two *)
    LineEndWidth = 4;  (* so that a selected line end shows *)
    MaxParagraph = 4096;  (* how far back a line end is looked for *)

  TYPE
    (** What decides where lines break. *)
    Layout* = RECORD
      text*: Texts.Text;
      width*: INTEGER;
      lineHeight*: INTEGER;  (** the least *)
      wrapsWords*: BOOLEAN  (** otherwise a line is filled to the last character *)
    END;

    Line* = POINTER TO LineDesc;
    LineDesc* = RECORD
      next*: Line;
      start*, end*: INTEGER;  (** its characters, with the CR if it has one *)
      y*: INTEGER;  (** its lower edge on the screen, set by the caller *)
      width*: INTEGER;
      height*, ending*: BYTE;
      descent: BYTE
    END;

    (* Characters with the same looks. They begin where the run before ends. *)
    Run = RECORD
      end: INTEGER;
      font: Fonts.Font;
      lift: INTEGER
    END;

  VAR
    buffered: Line;  (* whose characters the arrays hold *)
    length: INTEGER;
    walked, walkedOffset: INTEGER;  (* where the last walk ended *)
    characters: ARRAY MaxLength OF CHAR;
    runs: ARRAY MaxRuns OF Run;

  (* How far a character below the blank moves the pen from an offset. *)
  PROCEDURE ControlWidth(ch: CHAR; offset: INTEGER): INTEGER;
    VAR width: INTEGER;
  BEGIN
    IF ch = CR THEN
      width := LineEndWidth
    ELSIF ch = TAB THEN
      width := TabWidth - offset MOD TabWidth
    ELSE
      width := 0
    END
    RETURN width
  END ControlWidth;

  (* Moves index towards end, and offset along with it, for as long as that does not pass limit. A CR always fits. *)
  PROCEDURE Advance(font: Fonts.Font; VAR index: INTEGER; end: INTEGER; VAR offset: INTEGER; limit: INTEGER);
  BEGIN
    Fonts.MeasureRun(font, characters, index, end, offset, limit);
    WHILE (index < end) & (characters[index] < " ")
      & ((characters[index] = CR) OR (offset + ControlWidth(characters[index], offset) <= limit))
    DO
      INC(offset, ControlWidth(characters[index], offset));
      INC(index);
      IF index < end THEN Fonts.MeasureRun(font, characters, index, end, offset, limit) END
    END
  END Advance;

  (* Advance through all runs, from the start of the buffer or from where the last walk ended. *)
  PROCEDURE Walk(end, limit: INTEGER; VAR index, offset: INTEGER);
    VAR run, stop: INTEGER;
  BEGIN
    IF end > length THEN end := length END;
    IF (walked > end) OR (walkedOffset > limit) THEN
      walked := 0;
      walkedOffset := 0
    END;
    run := 0;
    stop := 0;
    WHILE (walked >= stop) & (walked < end) DO
      stop := runs[run].end;
      IF stop > end THEN stop := end END;
      IF walked < stop THEN Advance(runs[run].font, walked, stop, walkedOffset, limit) END;
      INC(run)
    END;
    index := walked;
    offset := walkedOffset
  END Walk;

  (* Gives line the height that the buffer's fonts need. *)
  PROCEDURE SetHeight(VAR line: LineDesc; least: INTEGER);
    CONST Tallest = 255;
    VAR font: Fonts.Font; run, start, ascent, descent: INTEGER;
  BEGIN
    ascent := Fonts.Default.maxY;
    descent := -Fonts.Default.minY;
    run := 0;
    start := 0;
    WHILE start < length DO
      font := runs[run].font;
      IF font.maxY + runs[run].lift > ascent THEN ascent := font.maxY + runs[run].lift END;
      IF -font.minY - runs[run].lift > descent THEN descent := -font.minY - runs[run].lift END;
      start := runs[run].end;
      INC(run)
    END;
    IF ascent + descent < least THEN ascent := least - descent END;
    IF ascent + descent > Tallest THEN ascent := Tallest - descent END;
    line.height := ascent + descent;
    line.descent := descent
  END SetHeight;

  (* Reads characters of equal looks into the buffer from index on, and adds them to the last of count runs
     if that has the same looks. They end behind a CR at the latest, and there are none at the text's end. *)
  PROCEDURE ReadRun(VAR reader: Texts.Reader; VAR index, count: INTEGER);
  BEGIN
    Texts.ReadRun(reader, characters, index, index + Portion);
    IF (count = 0) OR (runs[count - 1].font # reader.fnt) OR (runs[count - 1].lift # reader.voff) THEN
      runs[count].font := reader.fnt;
      runs[count].lift := reader.voff;
      INC(count)
    END;
    runs[count - 1].end := index
  END ReadRun;

  (* Reads the line that begins at line.start into the buffer, and fills in its measures. *)
  PROCEDURE Read(layout: Layout; VAR line: LineDesc);
    VAR reader: Texts.Reader; run, end, index, offset: INTEGER;
  BEGIN
    buffered := NIL;
    walked := 0;
    walkedOffset := 0;
    Texts.OpenReader(reader, layout.text, line.start);
    run := 0;
    end := 0;
    index := 0;
    offset := 0;
    REPEAT
      ReadRun(reader, end, run);
      IF end = index THEN
        line.ending := TextEnd
      ELSE
        Advance(reader.fnt, index, end, offset, layout.width);
        IF (index = end) & (characters[end - 1] = CR) THEN line.ending := LineEnd ELSE line.ending := Wrapped END
      END
    UNTIL (line.ending # Wrapped) OR (index < end) OR (run = MaxRuns) OR (end > MaxLength - Portion);

    length := index;
    IF line.ending = Wrapped THEN
      IF layout.wrapsWords THEN
        WHILE (index > 0) & (characters[index - 1] > " ") DO DEC(index) END;
        IF index > 0 THEN length := index END
      END;
      IF length = 0 THEN length := 1 END;
      Walk(length, Unlimited, index, offset)
    END;
    IF offset > layout.width THEN offset := layout.width END;
    line.width := offset;
    line.end := line.start + length;
    SetHeight(line, layout.lineHeight)
  END Read;

  (** The line that begins at start. *)
  PROCEDURE Measure*(layout: Layout; start: INTEGER): Line;
    VAR line: Line;
  BEGIN
    NEW(line);
    line.start := start;
    Read(layout, line^);
    buffered := line
    RETURN line
  END Measure;

  (* Gets the characters of line into the buffer. It stays empty if the text has changed without notice. *)
  PROCEDURE Fetch(layout: Layout; line: Line);
    VAR again: LineDesc;
  BEGIN
    IF line # buffered THEN
      again.start := line.start;
      Read(layout, again);
      IF (again.height # line.height) OR (again.descent # line.descent) THEN length := 0 END;
      buffered := line
    END
  END Fetch;

  (** Whether pos lies in line or before it. The last line also holds the position behind the text. *)
  PROCEDURE Reaches*(line: Line; pos: INTEGER): BOOLEAN;
    RETURN (pos < line.end) OR (line.ending = TextEnd)
  END Reaches;

  (** Draws line by inverting, with its left margin at x. *)
  PROCEDURE Draw*(layout: Layout; line: Line; x: INTEGER);
    VAR run, index, end, pen, base: INTEGER;
  BEGIN
    Fetch(layout, line);
    run := 0;
    index := 0;
    pen := x;
    WHILE index < length DO
      end := runs[run].end;
      IF end > length THEN end := length END;
      base := line.y + line.descent + runs[run].lift;
      Fonts.DrawRun(runs[run].font, characters, index, end, pen, base, x + layout.width);
      IF index < end THEN
        INC(pen, ControlWidth(characters[index], pen - x));
        INC(index)
      END;
      IF index = end THEN INC(run) END
    END
  END Draw;

  (** How far from the left margin the character at pos begins. *)
  PROCEDURE Offset*(layout: Layout; line: Line; pos: INTEGER): INTEGER;
    VAR index, offset: INTEGER;
  BEGIN
    IF pos <= line.start THEN
      offset := 0
    ELSIF pos >= line.end THEN
      offset := line.width
    ELSE
      Fetch(layout, line);
      Walk(pos - line.start, line.width, index, offset)
    END
    RETURN offset
  END Offset;

  (** The last position of line at which a caret can stand. *)
  PROCEDURE LastPos*(line: Line): INTEGER;
    RETURN line.end - ORD(line.ending # TextEnd)
  END LastPos;

  (** The position of the character that covers an offset from the left margin, or else the nearest. *)
  PROCEDURE PosAt*(layout: Layout; line: Line; offset: INTEGER): INTEGER;
    VAR index, reached: INTEGER;
  BEGIN
    Fetch(layout, line);
    Walk(LastPos(line) - line.start, offset, index, reached)
    RETURN line.start + index
  END PosAt;

  (** The position behind the last CR before pos. It is never very far back, so it may follow no CR. *)
  PROCEDURE ParagraphStart*(text: Texts.Text; pos: INTEGER): INTEGER;
    CONST Stride = 64;
    VAR reader: Texts.Reader; ch: CHAR; limit, from, start, i: INTEGER;
  BEGIN
    limit := (pos DIV MaxParagraph - 1) * MaxParagraph;
    IF limit < 0 THEN limit := 0 END;
    start := limit;
    WHILE (start = limit) & (pos > limit) DO
      from := pos - Stride;
      IF from < limit THEN from := limit END;
      Texts.OpenReader(reader, text, from);
      FOR i := from + 1 TO pos DO
        Texts.Read(reader, ch);
        IF ch = CR THEN start := i END
      END;
      pos := from
    END
    RETURN start
  END ParagraphStart;

  (** The line that holds pos. *)
  PROCEDURE Around*(layout: Layout; pos: INTEGER): Line;
    VAR line: Line;
  BEGIN
    line := Measure(layout, ParagraphStart(layout.text, pos));
    WHILE ~Reaches(line, pos) DO line := Measure(layout, line.end) END
    RETURN line
  END Around;

  (** Where the line that holds pos begins. *)
  PROCEDURE StartOf*(layout: Layout; pos: INTEGER): INTEGER;
    VAR line: Line;
  BEGIN
    IF layout.width > 0 THEN
      line := Around(layout, pos);
      pos := line.start
    ELSE
      pos := ParagraphStart(layout.text, pos)
    END
    RETURN pos
  END StartOf;

  (** Goes back from the start of a line by as many lines as fit into pixels, and by one at least if that is not 0. *)
  PROCEDURE Above*(layout: Layout; start, pixels: INTEGER): INTEGER;
    VAR line, lowest: Line; pos: INTEGER; isFirst: BOOLEAN;
  BEGIN
    isFirst := TRUE;
    WHILE (start > 0) & (layout.width > 0) & ((pixels >= layout.lineHeight) OR isFirst & (pixels > 0)) DO
      pos := ParagraphStart(layout.text, start - 1);
      lowest := NIL;
      REPEAT
        line := Measure(layout, pos);
        line.next := lowest;
        lowest := line;
        pos := line.end
      UNTIL Reaches(line, start - 1);
      WHILE line # NIL DO
        DEC(pixels, line.height);
        IF (pixels >= 0) OR isFirst THEN start := line.start END;
        isFirst := FALSE;
        line := line.next
      END
    END
    RETURN start
  END Above;

BEGIN
  NEW(buffered);
  Kernel.DeclarePlain(ORD(buffered))
END TextLines.
