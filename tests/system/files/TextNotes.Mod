(** What programs may expect of Texts. It uses only the stock interface. *)
MODULE TextNotes;
  IMPORT Fonts, Texts;

  VAR W: Texts.Writer; lastOp, lastBeg, lastEnd: INTEGER;

  PROCEDURE Noted(T: Texts.Text; op, beg, end: INTEGER);
  BEGIN lastOp := op; lastBeg := beg; lastEnd := end
  END Noted;

  PROCEDURE Written(): Texts.Text;
    VAR T: Texts.Text;
  BEGIN
    NEW(T); Texts.Open(T, "Missing"); ASSERT(T.len = 0); T.notify := Noted;
    Texts.Append(T, W.buf); ASSERT(W.buf.len = 0)
    RETURN T
  END Written;

  PROCEDURE Holds(T: Texts.Text; s: ARRAY OF CHAR);
    VAR R: Texts.Reader; ch: CHAR; i: INTEGER;
  BEGIN
    ASSERT(T.len = LEN(s) - 1); Texts.OpenReader(R, T, 0);
    FOR i := 0 TO T.len - 1 DO
      ASSERT(Texts.Pos(R) = i); Texts.Read(R, ch); ASSERT((ch = s[i]) & ~R.eot)
    END;
    Texts.Read(R, ch); ASSERT((ch = 0X) & R.eot & (Texts.Pos(R) = T.len + 1));
    Texts.Read(R, ch); ASSERT(R.eot)
  END Holds;

  PROCEDURE Editing*;
    VAR T: Texts.Text; B, C: Texts.Buffer;
  BEGIN
    Texts.WriteString(W, "abcdef"); T := Written();
    NEW(B); Texts.OpenBuf(B); NEW(C); Texts.OpenBuf(C);
    Texts.Save(T, 0, 1, B); Texts.Save(T, 4, 6, B); Texts.Copy(B, C); ASSERT(C.len = 3);
    Texts.Insert(T, 2, B); Holds(T, "abaefcdef");
    ASSERT((B.len = 0) & (lastOp = Texts.insert) & (lastBeg = 2) & (lastEnd = 5) & T.changed);
    Texts.Delete(T, 1, 3, C); Holds(T, "aefcdef");
    ASSERT((C.len = 2) & (lastOp = Texts.delete) & (lastBeg = 1) & (lastEnd = 3));
    Texts.Append(T, C); Holds(T, "aefcdefba")
  END Editing;

  (** Stores a text with looks, for Reopen on this system or another. *)
  PROCEDURE Store*;
    VAR T: Texts.Text;
  BEGIN
    Texts.WriteString(W, "plain bold"); T := Written();
    Texts.ChangeLooks(T, 6, 10, {0}, Fonts.This("Oberon10b.Scn.Fnt"), 1, 1);
    Texts.ChangeLooks(T, 8, 9, {1, 2}, Fonts.Default, 7, 3);
    ASSERT((lastOp = Texts.replace) & (lastBeg = 8) & (lastEnd = 9));
    Texts.Close(T, "Looks.Text"); ASSERT(~T.changed & (lastOp = Texts.unmark))
  END Store;

  PROCEDURE Reopen*;
    VAR T: Texts.Text; R: Texts.Reader; ch: CHAR; font: Fonts.Font; col, voff: INTEGER;
  BEGIN
    NEW(T); Texts.Open(T, "Looks.Text"); Holds(T, "plain bold");
    Texts.OpenReader(R, T, 5); Texts.Read(R, ch); ASSERT(R.fnt = Fonts.Default);
    Texts.Read(R, ch); ASSERT((R.fnt.name = "Oberon10b.Scn.Fnt") & (R.voff = 0));
    Texts.Attributes(T, 8, font, col, voff); ASSERT((font = R.fnt) & (col = 7))
  END Reopen;

  PROCEDURE Scanning*;
    VAR S: Texts.Scanner;
  BEGIN
    Texts.WriteString(W, "ORS.Mod/s -12 0FFH"); Texts.WriteLn(W); Texts.Write(W, 9X);
    Texts.Write(W, 22X); Texts.WriteString(W, "a b"); Texts.Write(W, 22X);
    Texts.WriteString(W, " 2.5 - "); Texts.Write(W, 0AX);
    Texts.OpenScanner(S, Written(), 0);
    Texts.Scan(S); ASSERT((S.class = Texts.Name) & (S.s = "ORS.Mod") & (S.len = 7) & (S.nextCh = "/"));
    Texts.Scan(S); ASSERT((S.class = Texts.Char) & (S.c = "/"));
    Texts.Scan(S); ASSERT((S.class = Texts.Name) & (S.s[0] = "s"));
    Texts.Scan(S); ASSERT((S.class = Texts.Int) & (S.i = -12));
    Texts.Scan(S); ASSERT((S.class = Texts.Int) & (S.i = 255) & (S.line = 0));
    Texts.Scan(S); ASSERT((S.class = Texts.String) & (S.s = "a b") & (S.len = 4) & (S.line = 1));
    Texts.Scan(S); ASSERT((S.class = Texts.Real) & (S.x = 2.5));
    Texts.Scan(S); ASSERT((S.class = Texts.Char) & (S.c = "-"));
    Texts.Scan(S); ASSERT((S.class = Texts.Char) & (S.c = 0AX));
    Texts.Scan(S); ASSERT((S.class = Texts.Char) & (S.c = 0X))
  END Scanning;

  PROCEDURE Writing*;
    VAR s: ARRAY 4 OF CHAR;
  BEGIN
    Texts.WriteInt(W, -42, 5); Texts.WriteInt(W, 1234, 2); Texts.WriteHex(W, -2);
    s := "abc"; s[2] := 9X; Texts.WriteString(W, s); Holds(Written(), "  -421234 FFFFFFFEab");
    Texts.WriteClock(W, LSL(21, 26) + LSL(12, 22) + LSL(3, 17) + LSL(4, 12) + LSL(5, 6) + 59);
    Holds(Written(), " 03.12.21 04:05:59");
    Texts.WriteReal(W, -123.456, 12); Texts.WriteRealFix(W, 12.345, 8, 2);
    Holds(Written(), " -1.2346E+02   12.35")
  END Writing;

BEGIN Texts.OpenWriter(W)
END TextNotes.
