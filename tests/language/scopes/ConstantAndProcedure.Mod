(* Objects of different kinds share one scope. *)
MODULE ConstantAndProcedure;
  CONST Size = 1;

  PROCEDURE Size;  (* error Size *)
  END Size;
END ConstantAndProcedure.
