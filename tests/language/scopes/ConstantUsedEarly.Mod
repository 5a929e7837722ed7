(* A scope starts at the declaration. *)
MODULE ConstantUsedEarly;
  CONST
    Double = 2 * Single;  (* error Single *)
    Single = 1;
END ConstantUsedEarly.
