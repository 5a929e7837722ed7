(* An import must exist. *)
MODULE MissingModule;
  IMPORT Nowhere;  (* error Nowhere *)
BEGIN
  Nowhere.Run
END MissingModule.
