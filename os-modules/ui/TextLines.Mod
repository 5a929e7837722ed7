(** Breaks a text into the lines of the screen, measures them and draws them.
    A line that is too wide wraps behind a blank, and a line is as high as its fonts need.
    The characters of the line used last stay in a buffer, so measuring and drawing it take one reading. *)
MODULE TextLines;
  IMPORT Display, Fonts, Texts;

  CONST
    Wrapped* = 0;  (** how a line ends *)
    LineEnd* = 1;
    TextEnd* = 2;

    TAB = 9X;
    CR = 0DX;
    MaxLength = 400;  (* a longer line wraps, however narrow it is *)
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

  VAR
    buffered: Line;  (* whose characters the arrays hold *)
    length: INTEGER;
    characters: ARRAY MaxLength OF CHAR;
    offsets: ARRAY MaxLength + 1 OF INTEGER;  (* from the left margin *)
    fonts: ARRAY MaxLength OF Fonts.Font;
    lifts: ARRAY MaxLength OF INTEGER;

  (* Reads the line that begins at line.start into the buffer, and fills in its measures. *)
  PROCEDURE Read(layout: Layout; VAR line: LineDesc);
    CONST Tallest = 255;
    VAR
      reader: Texts.Reader;
      font: Fonts.Font;
      ch: CHAR;
      n, x, fit, dx, unused, ascent, descent, lift, i: INTEGER;
  BEGIN
    buffered := NIL;
    n := 0;
    x := 0;
    fit := 0;
    Texts.OpenReader(reader, layout.text, line.start);
    Texts.Read(reader, ch);
    line.ending := TextEnd;
    WHILE ~reader.eot & (line.ending = TextEnd) DO
      IF ch = CR THEN
        dx := LineEndWidth;
        line.ending := LineEnd
      ELSIF ch = TAB THEN
        dx := TabWidth - x MOD TabWidth
      ELSE
        Fonts.GetPat(reader.fnt, ch, dx, unused, unused, unused, unused, unused)
      END;
      IF (n = MaxLength) OR (x + dx > layout.width) & (n > 0) & (ch # CR) THEN
        line.ending := Wrapped;
        IF layout.wrapsWords & (fit > 0) THEN
          n := fit;
          x := offsets[n]
        END
      ELSE
        characters[n] := ch;
        offsets[n] := x;
        fonts[n] := reader.fnt;
        lifts[n] := reader.voff;
        INC(n);
        INC(x, dx);
        offsets[n] := x;
        IF ch <= " " THEN fit := n END;
        Texts.Read(reader, ch)
      END
    END;
    offsets[n] := x;
    length := n;
    line.end := line.start + n;
    IF x > layout.width THEN x := layout.width END;
    line.width := x;

    font := Fonts.Default;
    lift := 0;
    ascent := font.maxY;
    descent := -font.minY;
    FOR i := 0 TO n - 1 DO
      IF (fonts[i] # font) OR (lifts[i] # lift) THEN
        font := fonts[i];
        lift := lifts[i];
        IF font.maxY + lift > ascent THEN ascent := font.maxY + lift END;
        IF -font.minY - lift > descent THEN descent := -font.minY - lift END
      END
    END;
    IF ascent + descent < layout.lineHeight THEN ascent := layout.lineHeight - descent END;
    IF ascent + descent > Tallest THEN ascent := Tallest - descent END;
    line.height := ascent + descent;
    line.descent := descent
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
    VAR i, base, dx, left, bottom, w, h, pattern: INTEGER;
  BEGIN
    Fetch(layout, line);
    base := line.y + line.descent;
    FOR i := 0 TO length - 1 DO
      IF (characters[i] > " ") & (offsets[i + 1] <= layout.width) THEN
        Fonts.GetPat(fonts[i], characters[i], dx, left, bottom, w, h, pattern);
        Display.CopyPattern(Display.white, pattern, x + offsets[i] + left, base + lifts[i] + bottom, Display.invert)
      END
    END
  END Draw;

  (** How far from the left margin the character at pos begins. *)
  PROCEDURE Offset*(layout: Layout; line: Line; pos: INTEGER): INTEGER;
    VAR offset: INTEGER;
  BEGIN
    IF pos <= line.start THEN
      offset := 0
    ELSIF pos >= line.end THEN
      offset := line.width
    ELSE
      Fetch(layout, line);
      offset := line.width;
      IF (pos - line.start < length) & (offsets[pos - line.start] < offset) THEN
        offset := offsets[pos - line.start]
      END
    END
    RETURN offset
  END Offset;

  (** The last position of line at which a caret can stand. *)
  PROCEDURE LastPos*(line: Line): INTEGER;
    RETURN line.end - ORD(line.ending # TextEnd)
  END LastPos;

  (** The position of the character that covers an offset from the left margin, or else the nearest. *)
  PROCEDURE PosAt*(layout: Layout; line: Line; offset: INTEGER): INTEGER;
    VAR i, last: INTEGER;
  BEGIN
    Fetch(layout, line);
    last := LastPos(line) - line.start;
    i := 0;
    WHILE (i < last) & (i < length) & (offsets[i + 1] <= offset) DO INC(i) END
    RETURN line.start + i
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

END TextLines.
