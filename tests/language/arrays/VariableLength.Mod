(* A length is a constant. *)
MODULE VariableLength;

  PROCEDURE Run(n: INTEGER);
    VAR values: ARRAY n OF INTEGER;  (* error constant *)
  END Run;
END VariableLength.
