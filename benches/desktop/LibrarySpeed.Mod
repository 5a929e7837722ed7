(** The work of Display and Math, a command for each kind. It uses only the stock interfaces, so it
    runs on any system. *)
MODULE LibrarySpeed;
  IMPORT Display, Math;

  CONST Calls = 1000;

  (** Loads the module, so that the other commands count only their work. *)
  PROCEDURE Open*;
  END Open;

  PROCEDURE Clear*;
  BEGIN
    Display.ReplConst(Display.black, 1, 0, 639, 750, Display.replace)
  END Clear;

  PROCEDURE Invert*;
  BEGIN
    Display.ReplConst(Display.white, 1, 0, 639, 750, Display.invert)
  END Invert;

  PROCEDURE Scroll*;
  BEGIN
    Display.CopyBlock(1, 0, 639, 714, 1, 36, Display.replace)
  END Scroll;

  PROCEDURE Dots*;
    VAR i: INTEGER;
  BEGIN
    FOR i := 1 TO Calls DO Display.Dot(Display.white, i, 100, Display.paint) END
  END Dots;

  PROCEDURE Stars*;
    VAR i: INTEGER;
  BEGIN
    FOR i := 1 TO Calls DO Display.CopyPattern(Display.white, Display.star, i, 100, Display.invert) END
  END Stars;

  PROCEDURE Apply(function: PROCEDURE (x: REAL): REAL);
    VAR i: INTEGER; y: REAL;
  BEGIN
    FOR i := 1 TO Calls DO y := function(FLT(i) / 100.0) END
  END Apply;

  PROCEDURE Sqrt*;
  BEGIN
    Apply(Math.sqrt)
  END Sqrt;

  PROCEDURE Exp*;
  BEGIN
    Apply(Math.exp)
  END Exp;

  PROCEDURE Ln*;
  BEGIN
    Apply(Math.ln)
  END Ln;

  PROCEDURE Sin*;
  BEGIN
    Apply(Math.sin)
  END Sin;

END LibrarySpeed.
