(** Opens, moves and closes viewers at random, and asserts that they always tile the screen. *)
MODULE Tiling;
  IMPORT Display, Viewers, Oberon, MenuViewers, Out;

  CONST MenuHeight = 14;

  VAR seed: INTEGER;

  PROCEDURE Random(limit: INTEGER): INTEGER;
  BEGIN
    seed := seed * 1664525 + 1013904223
    RETURN ASR(seed, 8) MOD limit
  END Random;

  PROCEDURE HandleFrame(frame: Display.Frame; VAR M: Display.FrameMsg);
  BEGIN
    CASE M OF
      MenuViewers.ModifyMsg:
        ASSERT((M.H >= 0) & (M.dY >= 0));
        IF M.id = MenuViewers.extend THEN
          ASSERT((M.H >= frame.H) & (M.Y + M.H = frame.Y + frame.H + M.dY))
        ELSE
          ASSERT((M.H <= frame.H) & (M.Y + M.H = frame.Y + frame.H - M.dY))
        END
    END
  END HandleFrame;

  PROCEDURE NewFrame(): Display.Frame;
    VAR frame: Display.Frame;
  BEGIN
    NEW(frame);
    frame.handle := HandleFrame
    RETURN frame
  END NewFrame;

  PROCEDURE Open(x, y: INTEGER);
    VAR viewer: Viewers.Viewer;
  BEGIN
    viewer := MenuViewers.New(NewFrame(), NewFrame(), MenuHeight, x, y);
    ASSERT(viewer.state > 1)
  END Open;

  (* Gives the number of viewers. *)
  PROCEDURE CheckTiling(): INTEGER;
    VAR viewer, bottom: Viewers.Viewer; x, y, count: INTEGER;
  BEGIN
    x := 0;
    count := 0;
    WHILE x < Display.Width DO
      bottom := Viewers.This(x, 0);
      viewer := bottom;
      y := 0;
      WHILE viewer.state > 1 DO
        ASSERT((viewer.X = x) & (viewer.W = bottom.W) & (viewer.Y = y) & (viewer.H >= Viewers.minH));
        INC(y, viewer.H);
        ASSERT((viewer.dsc.next.Y = viewer.Y) & (viewer.dsc.Y + viewer.dsc.H = y - 1));
        INC(count);
        viewer := Viewers.Next(viewer)
      END;
      ASSERT((viewer.state = 1) & (viewer.Y = y) & (viewer.H >= 0) & (y + viewer.H = Display.Height));
      ASSERT(Viewers.Next(viewer) = bottom);
      INC(x, bottom.W)
    END;
    ASSERT(x = Display.Width)
    RETURN count
  END CheckTiling;

  PROCEDURE Shuffle*;
    VAR round, x, y, count: INTEGER; viewer: Viewers.Viewer; restore: Viewers.ViewerMsg;
  BEGIN
    restore.id := Viewers.restore;
    FOR round := 1 TO 3000 DO
      x := Random(Display.Width);
      y := Random(Display.Height);
      viewer := Viewers.This(x, y);
      CASE Random(20) OF
        0 .. 9: Open(x, y * 2 - 300)
      | 10 .. 13: Viewers.Close(viewer)
      | 14 .. 16:
          Viewers.Change(viewer, Random(Display.Height));
          viewer.handle(viewer, restore)
      | 17: Oberon.OpenTrack(x, Random(500))
      | 18, 19: Viewers.CloseTrack(x)
      END;
      count := CheckTiling()
    END
  END Shuffle;

  (** Opens viewers at one place until one has to go, and prints how many there were. *)
  PROCEDURE Crowd*;
    VAR before: INTEGER;
  BEGIN
    Oberon.OpenTrack(0, Display.Width);
    REPEAT
      before := CheckTiling();
      Open(0, 20)
    UNTIL CheckTiling() = before;
    Out.Int(before, 0)
  END Crowd;

END Tiling.
