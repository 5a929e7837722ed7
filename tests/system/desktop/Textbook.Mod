(** Uses the Oakwood modules as a textbook's programs do. *)
MODULE Textbook;
  IMPORT In, Out, Strings, XYplane;

  PROCEDURE Print*;
  BEGIN
    Out.Open;
    Out.String("n =");
    Out.Int(42, 4);
    Out.Char(",");
    Out.Int(80000000H, 0);
    Out.Int(0, 2);
    Out.Ln;
    Out.Real(1.5, 14);
    Out.Fixed(-2.25, 7, 2);
    Out.Hex(255);
    Out.Ln
  END Print;

  PROCEDURE Sum*;
    VAR sum, n: INTEGER;
  BEGIN
    In.Open;
    sum := 0;
    In.Int(n);
    WHILE In.Done DO
      INC(sum, n);
      In.Int(n)
    END;
    Out.Int(sum, 0)
  END Sum;

  PROCEDURE Mixed*;
    VAR name, string, line: ARRAY 12 OF CHAR; x, y: REAL; ch: CHAR;
  BEGIN
    In.Open;
    In.Name(name);
    In.String(string);
    In.Real(x);
    In.Real(y);
    In.Char(ch);
    In.Line(line);
    IF In.Done THEN
      Out.String(name);
      Out.Char("|");
      Out.String(string);
      Out.Fixed(x + y, 8, 2);
      Out.Char(ch);
      Out.String(line)
    ELSE
      Out.String("failed")
    END
  END Mixed;

  PROCEDURE Edit*;
    VAR s: ARRAY 8 OF CHAR;
  BEGIN
    s := "ad";
    Strings.Insert("bc", 1, s); ASSERT((s = "abcd") & (Strings.Length(s) = 4));
    Strings.Insert(s, 2, s); ASSERT(s = "ababcdc");
    Strings.Append("x", s); ASSERT(s = "ababcdc");
    ASSERT((Strings.Pos("abc", s, 0) = 2) & (Strings.Pos("c", s, 5) = 6) & (Strings.Pos("ca", s, 0) = -1));
    Strings.Delete(s, 1, 2); ASSERT(s = "abcdc");
    Strings.Delete(s, 3, 99); ASSERT(s = "abc");
    Strings.Replace("XY", 2, s); ASSERT(s = "abXY");
    Strings.Replace("z", 0, s); ASSERT(s = "zbXY");
    Strings.Extract(s, 1, 2, s); ASSERT(s = "bX");
    Strings.Extract("a long string", 2, 99, s); ASSERT(s = "long st");
    Strings.Cap(s); ASSERT(s = "LONG ST");
    Strings.Extract(s, 50, 1, s); ASSERT(s = "")
  END Edit;

  PROCEDURE Plot*;
    VAR i: INTEGER;
  BEGIN
    XYplane.Open;
    FOR i := -50 TO 199 DO XYplane.Dot(i, i, XYplane.draw) END;
    XYplane.Dot(7, 7, XYplane.erase);
    XYplane.Dot(XYplane.W, 0, XYplane.draw);
    ASSERT(XYplane.IsDot(8, 8) & ~XYplane.IsDot(7, 7) & ~XYplane.IsDot(-1, -1) & (XYplane.Key() = 0X))
  END Plot;

END Textbook.
