(* An ancestor may come from a module that is not imported. *)
MODULE Main;
  IMPORT Twigs, Show;
  VAR leaf: POINTER TO RECORD (Twigs.TwigDesc) END;
BEGIN
  NEW(leaf);
  Show.Bool(Twigs.IsStem(leaf))  (* prints TRUE *)
END Main.
