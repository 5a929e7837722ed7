(* Parameters and local variables share one scope. *)
MODULE ParameterAndLocal;

  PROCEDURE Run(size: INTEGER);
    VAR size: INTEGER;  (* error size *)
  END Run;
END ParameterAndLocal.
