(* A type is no value. *)
MODULE TypeAsConstant;
  CONST Kind = INTEGER;  (* error type *)
END TypeAsConstant.
