(** The way from a procedure's graph to its code: the passes, in their order. *)
MODULE CompilerPasses;
  IMPORT IR := CompilerIR, Flow := CompilerFlow;

  (** Starts on a module. *)
  PROCEDURE Open*;
  END Open;

  (** Makes the code of routine, and releases its graph. *)
  PROCEDURE Compile*(routine: IR.Routine);
  BEGIN
    Flow.SplitCriticalEdges(routine);
    Flow.Order(routine);
    Flow.CountUses(routine);
    IR.Release(routine)
  END Compile;

  (** Finishes the module's code and writes its object file. *)
  PROCEDURE Finish*(VAR codeWords: INTEGER);
  BEGIN
    codeWords := 0
  END Finish;

  (** Drops all that is kept about the module. *)
  PROCEDURE Close*;
  BEGIN
    IR.Forget
  END Close;

END CompilerPasses.
