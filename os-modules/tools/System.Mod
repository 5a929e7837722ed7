(** Opens the log and the first screen, reports traps, and offers the system's commands.
    Most commands are carried out by ViewerTool, FileTool and StateTool. Those are called by name, not
    imported, so that they cost a boot nothing. *)
MODULE System;
  IMPORT Display, Viewers, Fonts, Texts, Oberon, TextCalls, TextFrames, Desk;

  CONST
    Guide = "Welcome.Text";
    Tool = "System.Tool";

  (** Reads user/password from the keyboard. *)
  PROCEDURE SetUser*;
  BEGIN
    TextCalls.Run("StateTool.SetUser")
  END SetUser;

  (** System.SetFont name: the font of what is typed from now on. *)
  PROCEDURE SetFont*;
  BEGIN
    TextCalls.Run("StateTool.SetFont")
  END SetFont;

  (** System.SetColor number: its colour. *)
  PROCEDURE SetColor*;
  BEGIN
    TextCalls.Run("StateTool.SetColor")
  END SetColor;

  (** System.SetOffset number: how many pixels it is raised. *)
  PROCEDURE SetOffset*;
  BEGIN
    TextCalls.Run("StateTool.SetOffset")
  END SetOffset;

  (** Shows the clock, after setting it if day, month, year, hour, minute and second follow. *)
  PROCEDURE Date*;
  BEGIN
    TextCalls.Run("StateTool.Date")
  END Date;

  (** Collects garbage when the command is over. *)
  PROCEDURE Collect*;
  BEGIN
    Oberon.Collect(0)
  END Collect;

  (** System.Open name: opens a text in the right track. *)
  PROCEDURE Open*;
  BEGIN
    TextCalls.Run("ViewerTool.Open")
  END Open;

  (** Empties the text of the viewer in whose menu it stands, or else the log. *)
  PROCEDURE Clear*;
  BEGIN
    TextCalls.Run("ViewerTool.Clear")
  END Clear;

  (** Closes a viewer. With unsaved changes that takes two calls. *)
  PROCEDURE Close*;
  BEGIN
    TextCalls.Run("ViewerTool.Close")
  END Close;

  (** Closes a track that covers others, with the same care. *)
  PROCEDURE CloseTrack*;
  BEGIN
    TextCalls.Run("ViewerTool.CloseTrack")
  END CloseTrack;

  (** Brings back the viewer that was closed last. *)
  PROCEDURE Recall*;
  BEGIN
    TextCalls.Run("ViewerTool.Recall")
  END Recall;

  (** Opens a second viewer on the same contents. *)
  PROCEDURE Copy*;
  BEGIN
    TextCalls.Run("ViewerTool.Copy")
  END Copy;

  (** Lays a copy of a viewer over its track, or over the screen if it fills the track. *)
  PROCEDURE Grow*;
  BEGIN
    TextCalls.Run("ViewerTool.Grow")
  END Grow;

  (** System.Free names ~: unloads modules, so that their next use loads them afresh. *)
  PROCEDURE Free*;
  BEGIN
    TextCalls.Run("StateTool.Free")
  END Free;

  (** Forgets the loaded fonts. *)
  PROCEDURE FreeFonts*;
  BEGIN
    Fonts.Free
  END FreeFonts;

  (** System.Directory pattern: lists files. * stands for any characters; a final ! adds dates and lengths. *)
  PROCEDURE Directory*;
  BEGIN
    TextCalls.Run("FileTool.Directory")
  END Directory;

  (** System.CopyFiles old => new ... ~ *)
  PROCEDURE CopyFiles*;
  BEGIN
    TextCalls.Run("FileTool.CopyFiles")
  END CopyFiles;

  (** System.RenameFiles old => new ... ~ *)
  PROCEDURE RenameFiles*;
  BEGIN
    TextCalls.Run("FileTool.RenameFiles")
  END RenameFiles;

  (** System.DeleteFiles names ~ *)
  PROCEDURE DeleteFiles*;
  BEGIN
    TextCalls.Run("FileTool.DeleteFiles")
  END DeleteFiles;

  (** Shows how much memory and disk are in use. *)
  PROCEDURE Watch*;
  BEGIN
    TextCalls.Run("StateTool.Watch")
  END Watch;

  (** Lists the loaded modules. *)
  PROCEDURE ShowModules*;
  BEGIN
    TextCalls.Run("StateTool.ShowModules")
  END ShowModules;

  (** System.ShowCommands module: lists its commands. *)
  PROCEDURE ShowCommands*;
  BEGIN
    TextCalls.Run("StateTool.ShowCommands")
  END ShowCommands;

  (** Lists the loaded fonts. *)
  PROCEDURE ShowFonts*;
  BEGIN
    TextCalls.Run("StateTool.ShowFonts")
  END ShowFonts;

  (** Opens two more tracks in a part of the screen that has none. *)
  PROCEDURE ExtendDisplay*;
  BEGIN
    TextCalls.Run("StateTool.ExtendDisplay")
  END ExtendDisplay;

  PROCEDURE OpenFirstScreen;
    VAR viewer: Viewers.Viewer; height: INTEGER;
  BEGIN
    height := Oberon.DisplayHeight(0);
    viewer := Desk.OpenAt(Desk.LogName, Desk.LogMenu, Oberon.Log, Oberon.SystemTrack(0), height);
    viewer := Desk.OpenAt(Tool, Desk.ToolMenu, TextFrames.Text(Tool), Oberon.SystemTrack(0), height * 5 DIV 8);
    viewer := Desk.OpenAt(Guide, Desk.EditMenu, TextFrames.Text(Guide), Oberon.UserTrack(0), height);
    Oberon.PassFocus(viewer)
  END OpenFirstScreen;

BEGIN
  Oberon.OpenLog(TextFrames.Text(""));
  OpenFirstScreen
END System.
