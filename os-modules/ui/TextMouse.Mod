(** Follows the mouse over a view of a text until all buttons are up, and shows what letting go would do.
    Each procedure adds the buttons that were down at any time to its parameter buttons. *)
MODULE TextMouse;
  IMPORT Input, Oberon, TextLines, TextViews, TextCalls;

  CONST
    All* = {Input.LeftButton, Input.MiddleButton, Input.RightButton};  (** cancels any click *)
    Snap = 2;  (* the caret goes to the nearer side of a character of the usual width *)

  TYPE
    View = TextViews.View;

  (* Waits until the mouse has moved, and gives TRUE, or until all buttons are up. *)
  PROCEDURE Moved(VAR x, y: INTEGER; VAR buttons: SET): BOOLEAN;
    VAR down: SET; newX, newY: INTEGER; moved: BOOLEAN;
  BEGIN
    Oberon.DrawMouseArrow(x, y);
    REPEAT
      Input.Mouse(down, newX, newY);
      buttons := buttons + down;
      moved := (newX # x) OR (newY # y)
    UNTIL moved OR (down = {});
    x := newX;
    y := newY
    RETURN moved
  END Moved;

  (** The caret follows the mouse. *)
  PROCEDURE TrackCaret*(view: View; x, y: INTEGER; VAR buttons: SET);
  BEGIN
    REPEAT TextViews.SetCaret(view, TextViews.PosAt(view, x + Snap, y)) UNTIL ~Moved(x, y, buttons)
  END TrackCaret;

  (** Selects from the first character touched to the one under the mouse, in either direction.
      If the first was all of the selection already, the selection starts with its line. *)
  PROCEDURE TrackSelection*(view: View; x, y: INTEGER; VAR buttons: SET);
    VAR anchor, pos: INTEGER;
  BEGIN
    anchor := TextViews.PosAt(view, x, y);
    IF (view.selectionBeg = anchor) & (view.selectionEnd = anchor + 1) THEN
      anchor := TextLines.ParagraphStart(view.text, anchor)
    END;
    REPEAT
      pos := TextViews.PosAt(view, x, y);
      IF pos < anchor THEN TextViews.Select(view, pos, anchor + 1) ELSE TextViews.Select(view, anchor, pos + 1) END
    UNTIL ~Moved(x, y, buttons)
  END TrackSelection;

  (** Underlines the line at the mouse's height. Gives where the last such line starts. *)
  PROCEDURE TrackLine*(view: View; x, y: INTEGER; VAR buttons: SET): INTEGER;
    VAR line: TextLines.Line; beg, end: INTEGER; moved: BOOLEAN;
  BEGIN
    beg := view.org;
    end := beg;
    REPEAT
      line := TextViews.LineAt(view, y);
      IF line # NIL THEN
        beg := line.start;
        end := line.end
      END;
      TextViews.Underline(view, beg, end);
      moved := Moved(x, y, buttons);
      TextViews.Underline(view, beg, end)
    UNTIL ~moved
    RETURN beg
  END TrackLine;

  (** Underlines the word under the mouse. Gives where the last one starts, or -1 if the mouse ends on none. *)
  PROCEDURE TrackWord*(view: View; x, y: INTEGER; VAR buttons: SET): INTEGER;
    VAR line: TextLines.Line; beg, end: INTEGER; moved: BOOLEAN;
  BEGIN
    REPEAT
      beg := 0;
      end := 0;
      line := TextViews.LineAt(view, y);
      IF (line # NIL) & (x >= view.x) & (x < view.x + view.w) & (y < view.y + view.h)
        & (y >= line.y - view.lineHeight DIV 2)
      THEN
        TextCalls.Target(view.text, TextViews.PosAt(view, x, y), beg, end)
      END;
      TextViews.Underline(view, beg, end);
      moved := Moved(x, y, buttons);
      TextViews.Underline(view, beg, end)
    UNTIL ~moved;
    IF beg = end THEN beg := -1 END
    RETURN beg
  END TrackWord;

  (** Carries out a click in the scroll bar that began with the buttons first. *)
  PROCEDURE Scroll*(view: View; x, y: INTEGER; first: SET);
    VAR buttons: SET; pos, depth: INTEGER;
  BEGIN
    buttons := first;
    IF Input.LeftButton IN first THEN
      pos := TrackLine(view, x, y, buttons);
      IF buttons = {Input.LeftButton} THEN TextViews.ScrollTo(view, pos) END
    ELSE
      REPEAT UNTIL ~Moved(x, y, buttons);
      depth := view.y + view.h - y;
      IF depth > view.h THEN depth := view.h ELSIF depth < 1 THEN depth := 1 END;
      IF buttons = {Input.RightButton} THEN
        TextViews.ScrollBy(view, -depth)
      ELSIF buttons = {Input.MiddleButton} THEN
        pos := TextViews.Clamp(view, TextViews.Scale(view.text.len, depth - 1, view.h));
        TextViews.ScrollTo(view, TextLines.StartOf(view^, pos))
      ELSIF buttons = {Input.MiddleButton, Input.RightButton} THEN
        TextViews.ScrollTo(view, 0)
      ELSIF buttons = {Input.MiddleButton, Input.LeftButton} THEN
        TextViews.Reveal(view, view.text.len, TextViews.Room(view) DIV 2)
      END
    END
  END Scroll;

END TextMouse.
