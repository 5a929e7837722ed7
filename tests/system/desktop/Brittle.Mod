(** A viewer that traps when it is to draw itself. *)
MODULE Brittle;
  IMPORT Display, Viewers, Oberon;

  PROCEDURE Handle(frame: Display.Frame; VAR M: Display.FrameMsg);
  BEGIN
    ASSERT(~((M IS Viewers.ViewerMsg) & (M(Viewers.ViewerMsg).id = Viewers.restore)))
  END Handle;

  (** Opens it at the bottom left, covers the screen, and traps in uncovering that. *)
  PROCEDURE Uncover*;
    VAR viewer: Viewers.Viewer;
  BEGIN
    NEW(viewer);
    viewer.handle := Handle;
    Viewers.Open(viewer, 0, 50);
    Oberon.OpenTrack(0, Display.Width);
    Viewers.CloseTrack(0)
  END Uncover;

  (** Asserts that the viewers above it and beside it are on the screen. *)
  PROCEDURE Check*;
    VAR above, beside: Viewers.Viewer;
  BEGIN
    above := Viewers.This(0, 100);
    beside := Viewers.This(Display.Width - 1, 0);
    ASSERT((above.state > 1) & (beside.state > 1))
  END Check;

END Brittle.
