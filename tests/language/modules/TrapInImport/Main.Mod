(* A trap is reported in the module that holds the check. *)
MODULE Main;
  IMPORT Divide, Show;
BEGIN
  Show.Int(Divide.Quotient(6, 3));  (* prints 2 *)
  Show.Int(Divide.Quotient(6, 0))
END Main.
