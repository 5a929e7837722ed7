(* Parameters have distinct names. *)
MODULE ParameterTwice;

  PROCEDURE Run(size, size: INTEGER);  (* error size *)
  END Run;
END ParameterTwice.
