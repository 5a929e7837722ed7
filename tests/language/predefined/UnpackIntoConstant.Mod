(* UNPK takes two variables. *)
MODULE UnpackIntoConstant;
  VAR x: REAL;
BEGIN
  UNPK(x, 1)  (* error variable *)
END UnpackIntoConstant.
