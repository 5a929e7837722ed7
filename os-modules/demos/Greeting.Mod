(** A first module, to be changed. Greeting.Say writes a line to the log. *)
MODULE Greeting;
  IMPORT Out;

  (** A procedure with a star and no parameters is a command. *)
  PROCEDURE Say*;
  BEGIN
    Out.String("Hello from Oberon!");
    Out.Ln
  END Say;

END Greeting.
