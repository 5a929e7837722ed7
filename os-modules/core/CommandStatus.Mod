(** How a command says that it has failed. The user reads why in the log; a host that runs
    the command, as `risc5 batch` does, looks here and ends with status 1. *)
MODULE CommandStatus;
  VAR
    (** The calls of Fail since the boot. The host finds it as the first export. *)
    failures*: INTEGER;

  (** Marks the running command as failed. It goes on, and writes the reason to the log itself. *)
  PROCEDURE Fail*;
  BEGIN
    INC(failures)
  END Fail;

END CommandStatus.
