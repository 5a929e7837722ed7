(* A constant is not known in its own expression. *)
MODULE ConstantFromItself;
  CONST Size = Size + 1;  (* error Size *)
END ConstantFromItself.
