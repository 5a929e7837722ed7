(** Keeps unstored texts on the disk, so that they come back at the next start.

    A text in a viewer gets a draft when the user first changes it, and loses it when it is stored or
    discarded. Changes are written half a second after the first of them, and before a command or a
    click, either of which may never end. With nothing to write there is no task, so the system is idle. *)
MODULE Drafts;
  IMPORT KernelHeap, Viewers, Texts, Oberon, TextNames, TextEdits, TextCalls, Desk, DraftFiles;

  CONST
    Delay = 500;  (* milliseconds; each trap in a row doubles it *)
    MaxTraps = 5;
    FirstSlice = 32;  (* sectors of a basis that are copied along with the edits *)
    Slice = 4;  (* and between two keys *)

  TYPE
    Draft* = POINTER TO DraftDesc;
    DraftDesc* = RECORD (DraftFiles.Draft)
      pending: BOOLEAN;  (* some changes are not on the disk *)
      front, back: INTEGER;  (* so many characters at either end of the text are not among them *)
      length: INTEGER;  (* of the text after the latest change *)
      warned: BOOLEAN;  (* of a full disk *)
      next: Draft
    END;

  VAR
    (** The latest attempt to save has left some edits unwritten, for lack of room or by a trap.
        The host finds it as the second export, and then asks before it quits. *)
    lacking*: BOOLEAN;
    drafts: Draft;
    saver: Oberon.Task;
    waiting: BOOLEAN;  (* for the time due *)
    due: INTEGER;
    copying: BOOLEAN;  (* some basis is not complete *)
    traps: INTEGER;  (* attempts to save that have not come to their end *)

  PROCEDURE Of(text: Texts.Text): Draft;
    VAR draft: Draft;
  BEGIN
    draft := drafts;
    WHILE (draft # NIL) & (draft.text # text) DO draft := draft.next END
    RETURN draft
  END Of;

  PROCEDURE AnyPending(): BOOLEAN;
    VAR draft: Draft;
  BEGIN
    draft := drafts;
    WHILE (draft # NIL) & ~draft.pending DO draft := draft.next END
    RETURN draft # NIL
  END AnyPending;

  (** The unstored text that had this title, or NIL. It may have lost its viewer. *)
  PROCEDURE Titled*(title: ARRAY OF CHAR): Texts.Text;
    VAR draft: Draft; text: Texts.Text;
  BEGIN
    text := NIL;
    draft := drafts;
    WHILE draft # NIL DO
      IF draft.header.title = title THEN text := draft.text END;
      draft := draft.next
    END
    RETURN text
  END Titled;

  (** Gives up the draft of text, if it has one. *)
  PROCEDURE Discard*(text: Texts.Text);
    VAR draft, before: Draft;
  BEGIN
    draft := Of(text);
    IF draft # NIL THEN
      before := drafts;
      WHILE (before # draft) & (before.next # draft) DO before := before.next END;
      IF before = draft THEN drafts := draft.next ELSE before.next := draft.next END;
      lacking := lacking & AnyPending();
      DraftFiles.Remove(draft^)
    END
  END Discard;

  (* Saving *)

  PROCEDURE Write(draft: Draft);
  BEGIN
    IF DraftFiles.Add(draft^, draft.front, draft.back, draft.front, draft.text.len - draft.back) THEN
      DraftFiles.Commit(draft^);
      draft.pending := FALSE;
      draft.warned := FALSE
    ELSIF ~draft.warned THEN
      draft.warned := TRUE;
      TextCalls.Say("The disk is full, so the latest edits of ", draft.header.title, " would not outlast a restart")
    END
  END Write;

  (* Writes the pending changes if it is time, and some of each basis. The task stays while there is more to do. *)
  PROCEDURE Save(isTime: BOOLEAN);
    VAR draft: Draft; slice, right: INTEGER;
  BEGIN
    right := KernelHeap.right;
    KernelHeap.Allow(KernelHeap.Rescue);
    IF traps < MaxTraps THEN INC(traps) END;
    IF isTime THEN
      waiting := FALSE;
      lacking := AnyPending()  (* should this trap *)
    END;
    copying := FALSE;
    draft := drafts;
    WHILE draft # NIL DO
      slice := Slice;
      IF ~draft.text.changed THEN
        Discard(draft.text)
      ELSE
        IF isTime & draft.pending THEN
          IF draft.name = "" THEN slice := FirstSlice END;
          Write(draft)
        END;
        IF DraftFiles.CopyBasis(draft^, slice) THEN copying := TRUE END
      END;
      draft := draft.next
    END;
    lacking := lacking & AnyPending();
    traps := 0;
    KernelHeap.Allow(right);
    IF copying OR waiting THEN Oberon.Install(saver) ELSE Oberon.Remove(saver) END
  END Save;

  PROCEDURE Tick;
  BEGIN
    IF ~waiting OR (Oberon.Time() - due >= 0) THEN Save(TRUE) ELSIF copying THEN Save(FALSE) END
  END Tick;

  PROCEDURE SaveSoon;
  BEGIN
    IF ~waiting THEN due := Oberon.Time() + LSL(Delay, traps) END;
    waiting := TRUE;
    Oberon.Install(saver)
  END SaveSoon;

  (* After a trap it leaves saving to the task: another would cost the user the command that mends the cause. *)
  PROCEDURE BeforeCommand;
  BEGIN
    IF AnyPending() & (traps = 0) THEN Save(TRUE) END;
    IF AnyPending() THEN SaveSoon END
  END BeforeCommand;

  PROCEDURE Schedule(draft: Draft; front, back: INTEGER);
  BEGIN
    draft.front := front;
    draft.back := back;
    draft.length := draft.text.len;
    draft.pending := TRUE;
    SaveSoon
  END Schedule;

  (* A new draft for text, or NIL if no viewer shows that. *)
  PROCEDURE Adopt(text: Texts.Text): Draft;
    VAR viewer: Viewers.Viewer; title: TextNames.Word; draft: Draft;
  BEGIN
    draft := NIL;
    viewer := Desk.Showing(text);
    IF viewer # NIL THEN
      NEW(draft);
      Desk.GetTitle(viewer, title);
      DraftFiles.Open(draft^, text, title, viewer.X >= Oberon.SystemTrack(viewer.X));
      draft.next := drafts;
      drafts := draft
    END
    RETURN draft
  END Adopt;

  (** Sees to it that a text in a viewer has a draft, if it is unstored. *)
  PROCEDURE Keep*(text: Texts.Text);
    VAR draft: Draft;
  BEGIN
    IF text.changed & (text # Oberon.Log) & (Of(text) = NIL) THEN
      draft := Adopt(text);
      IF draft # NIL THEN Schedule(draft, 0, 0) END
    END
  END Keep;

  PROCEDURE Min(a, b: INTEGER): INTEGER;
  BEGIN
    IF b < a THEN a := b END
    RETURN a
  END Min;

  (* Notes a change that has spared front and back characters, and made the text longer by growth.
     If it lies apart from the pending ones, those become an edit of their own. *)
  PROCEDURE Note(draft: Draft; front, back, growth: INTEGER);
    VAR oldFront, oldBack, oldEnd, shift: INTEGER; wasPending, isApart: BOOLEAN;
  BEGIN
    IF draft.length + growth # draft.text.len THEN DraftFiles.Restart(draft^) END;
    wasPending := draft.pending;
    oldFront := draft.front;
    oldBack := draft.back;
    oldEnd := draft.length - oldBack;
    isApart := (front > oldEnd) OR (draft.length - back < oldFront);
    shift := growth * ORD(front < oldFront);
    IF wasPending THEN Schedule(draft, Min(front, oldFront), Min(back, oldBack)) END;
    IF ~wasPending OR isApart & (traps = 0) & ~draft.warned
      & DraftFiles.Add(draft^, oldFront, oldBack, oldFront + shift, oldEnd + shift)
    THEN
      Schedule(draft, front, back)
    END
  END Note;

  (* A title that the user has edited says where the text is to go, and so must come back with it. *)
  PROCEDURE FollowTitles;
    VAR draft: Draft; viewer: Viewers.Viewer; title: TextNames.Word; old: DraftFiles.Header;
  BEGIN
    draft := drafts;
    WHILE draft # NIL DO
      viewer := Desk.Showing(draft.text);
      IF viewer # NIL THEN
        Desk.GetTitle(viewer, title);
        old := draft.header;
        DraftFiles.SetTitle(draft^, title);
        IF draft.header.title # old.title THEN
          DraftFiles.Restart(draft^);
          Schedule(draft, 0, 0)
        END
      END;
      draft := draft.next
    END
  END FollowTitles;

  (* What programs write into a viewer of their own is output, not work, unless it came from a file. *)
  PROCEDURE Watch(text: Texts.Text; op, beg, end: INTEGER; byUser: BOOLEAN);
    VAR draft: Draft; back, growth: INTEGER;
  BEGIN
    back := text.len - end;
    growth := 0;
    IF op = Texts.insert THEN
      growth := end - beg
    ELSIF op = Texts.delete THEN
      growth := beg - end;
      back := text.len - beg
    END;
    draft := Of(text);
    IF op = Texts.unmark THEN
      Discard(text)
    ELSIF draft # NIL THEN
      Note(draft, beg, back, growth)
    ELSIF (text # Oberon.Log) & (byUser OR DraftFiles.HasFile(text)) THEN
      draft := Adopt(text);
      IF draft # NIL THEN Schedule(draft, beg, back) ELSE FollowTitles END  (* text may be a menu *)
    END
  END Watch;

  (** Goes on with a draft that has been loaded. *)
  PROCEDURE Resume*(draft: Draft);
  BEGIN
    draft.length := draft.text.len;
    draft.next := drafts;
    drafts := draft;
    Oberon.Install(saver)
  END Resume;

  (** Starts keeping drafts, and has the main loop bring back those on the disk. *)
  PROCEDURE Start*;
  BEGIN
    IF saver = NIL THEN
      saver := Oberon.NewTask(Tick, 0);
      TextEdits.SetWatcher(Watch);
      Oberon.OnCommand(BeforeCommand);
      IF DraftFiles.Exist() THEN TextCalls.Run("DraftRecovery.Start") END
    END
  END Start;

END Drafts.
