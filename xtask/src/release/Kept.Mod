(** A user's program of the last release. It leans on the interfaces that most programs use. *)
MODULE Kept;
  IMPORT Files, Modules, Oberon, Out, Texts;

  PROCEDURE Say*;
    VAR log: Texts.Text;
  BEGIN
    log := Oberon.Log;
    ASSERT((Files.Old("Kept.rsc") # NIL) & (Modules.root # NIL) & (log # NIL));
    Out.String("kept");
    Out.Ln
  END Say;

END Kept.
