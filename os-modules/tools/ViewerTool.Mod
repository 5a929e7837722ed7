(** The commands of System that open, copy and close viewers. None of them loses a changed text unasked. *)
MODULE ViewerTool;
  IMPORT Display, Viewers, Texts, Oberon, MenuViewers, TextEdits, TextNames, TextCalls, TextFrames, Desk, Arguments;

  TYPE
    (* Two viewers of one text. A covered viewer cannot be found on the screen, so copies are remembered. *)
    Twins = POINTER TO TwinsDesc;
    TwinsDesc = RECORD
      original, copy: Viewers.Viewer;
      next: Twins
    END;

  VAR
    twins: Twins;
    warned: Viewers.Viewer;  (* closing it has just been refused *)
    warnedAt: INTEGER;  (* TextEdits.changes at that time *)

  PROCEDURE IsOpen(viewer: Viewers.Viewer): BOOLEAN;
    RETURN viewer.state # 0
  END IsOpen;

  (* Whether other will still be open once viewer is closed, alone or with its whole track. *)
  PROCEDURE Outlasts(other, viewer: Viewers.Viewer; withTrack: BOOLEAN): BOOLEAN;
    RETURN (other.state < 0) OR (other.state > 0) & ~(withTrack & (other.X = viewer.X))
  END Outlasts;

  PROCEDURE WouldLoseWork(viewer: Viewers.Viewer; withTrack: BOOLEAN): BOOLEAN;
    VAR frame: TextFrames.Frame; pair: Twins; loses: BOOLEAN;
  BEGIN
    frame := Desk.MainFrame(viewer);
    loses := (frame # NIL) & frame.text.changed & (frame.text # Oberon.Log);
    pair := twins;
    WHILE loses & (pair # NIL) DO
      loses := ~((pair.original = viewer) & Outlasts(pair.copy, viewer, withTrack)
        OR (pair.copy = viewer) & Outlasts(pair.original, viewer, withTrack));
      pair := pair.next
    END
    RETURN loses
  END WouldLoseWork;

  (* Whether viewer may be closed. If work would be lost, that takes a second request with no editing between. *)
  PROCEDURE MayClose(viewer: Viewers.Viewer; withTrack: BOOLEAN): BOOLEAN;
    VAR other: Viewers.Viewer; title: TextNames.Word; may, confirmed: BOOLEAN;
  BEGIN
    confirmed := (viewer = warned) & (warnedAt = TextEdits.changes);
    warned := viewer;  (* first, as a full heap may not take the warning *)
    warnedAt := TextEdits.changes;
    may := TRUE;
    other := Desk.Next(NIL);
    WHILE ~confirmed & (other # NIL) DO
      IF ((other = viewer) OR withTrack & (other.X = viewer.X)) & WouldLoseWork(other, withTrack) THEN
        Desk.GetTitle(other, title);
        TextCalls.Say(title, " has unsaved changes. ", "Edit.Store saves them; closing again discards them.");
        may := FALSE
      END;
      other := Desk.Next(other)
    END;
    IF may THEN warned := NIL END
    RETURN may
  END MayClose;

  (* Keeps the pairs that are both open, and so lets the collector have the texts of the others. *)
  PROCEDURE ForgetClosed;
    VAR pair, rest: Twins;
  BEGIN
    rest := twins;
    twins := NIL;
    WHILE rest # NIL DO
      pair := rest;
      rest := rest.next;
      IF IsOpen(pair.original) & IsOpen(pair.copy) THEN
        pair.next := twins;
        twins := pair
      END
    END
  END ForgetClosed;

  (* A closed copy of viewer, or NIL if it makes none. *)
  PROCEDURE CopyOf(viewer: Viewers.Viewer): Viewers.Viewer;
    VAR message: Oberon.CopyMsg; copy: Viewers.Viewer; pair: Twins;
  BEGIN
    message.F := NIL;
    Display.Handle(viewer, message);
    copy := NIL;
    IF (message.F # NIL) & (message.F IS Viewers.Viewer) THEN
      copy := message.F(Viewers.Viewer);
      NEW(pair);
      pair.original := viewer;
      pair.copy := copy;
      pair.next := twins;
      twins := pair
    END
    RETURN copy
  END CopyOf;

  (* The viewer that the command is about. If there is none, the log says so. *)
  PROCEDURE Subject(): Viewers.Viewer;
    VAR viewer: Viewers.Viewer;
  BEGIN
    viewer := Desk.Subject();
    IF (viewer = NIL) OR (viewer.state <= 1) THEN
      TextCalls.Refuse("No viewer is marked. ", "Point at one and press Shift-F1.", "");
      viewer := NIL
    END
    RETURN viewer
  END Subject;

  PROCEDURE Open*;
    VAR arguments: Arguments.Scanner;
  BEGIN
    Arguments.Open(arguments);
    Arguments.AllowMention(arguments);
    IF ~Arguments.HasName(arguments, "System.Open", "the name of a text") THEN
      (* the log says why *)
    ELSIF arguments.s = Desk.LogName THEN
      Desk.OpenTool(Desk.LogName, Desk.LogMenu, Oberon.Log)
    ELSE
      Desk.OpenTool(arguments.s, Desk.ToolMenu, Desk.Load(arguments.s))
    END
  END Open;

  PROCEDURE Clear*;
    VAR frame: TextFrames.Frame; text: Texts.Text;
  BEGIN
    frame := Desk.MainFrame(Oberon.Par.vwr);
    IF Desk.CalledFromMenu() & (frame # NIL) THEN text := frame.text ELSE text := Oberon.Log END;
    TextEdits.Delete(text, 0, text.len)
  END Clear;

  PROCEDURE Close*;
    VAR viewer: Viewers.Viewer;
  BEGIN
    viewer := Subject();
    IF (viewer # NIL) & MayClose(viewer, FALSE) THEN Viewers.Close(viewer) END;
    ForgetClosed
  END Close;

  PROCEDURE CloseTrack*;
    VAR viewer: Viewers.Viewer;
  BEGIN
    viewer := Desk.Subject();
    IF (viewer # NIL) & MayClose(viewer, TRUE) THEN Viewers.CloseTrack(viewer.X) END;
    ForgetClosed
  END CloseTrack;

  PROCEDURE Recall*;
    VAR viewer: Viewers.Viewer;
  BEGIN
    Viewers.Recall(viewer);
    IF (viewer # NIL) & ~IsOpen(viewer) THEN
      MenuViewers.Reopen(viewer, viewer.X, viewer.Y + viewer.H)
    ELSE
      TextCalls.Refuse("There is no closed viewer to recall", "", "")
    END
  END Recall;

  PROCEDURE Copy*;
    VAR viewer, copy: Viewers.Viewer;
  BEGIN
    viewer := Subject();
    IF viewer # NIL THEN
      copy := CopyOf(viewer);
      IF copy # NIL THEN MenuViewers.Reopen(copy, viewer.X, viewer.Y + viewer.H DIV 2) END
    END
  END Copy;

  PROCEDURE Grow*;
    VAR viewer, copy: Viewers.Viewer; x, width, height: INTEGER;
  BEGIN
    viewer := Subject();
    IF viewer # NIL THEN
      x := viewer.X;
      width := viewer.W;
      height := Oberon.DisplayHeight(x);
      IF viewer.H >= height - Viewers.minH THEN
        x := Oberon.UserTrack(x);
        width := Oberon.DisplayWidth(x)
      END;
      IF (width > viewer.W) OR (viewer.H < height - Viewers.minH) THEN
        copy := CopyOf(viewer);
        IF copy # NIL THEN
          Oberon.OpenTrack(x, width);
          MenuViewers.Reopen(copy, x, height)
        END
      END
    END
  END Grow;

END ViewerTool.
