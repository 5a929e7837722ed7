(* SYSTEM has a fixed set of names. *)
MODULE UnknownName;
  IMPORT SYSTEM;
BEGIN
  SYSTEM.MOVE(0, 4, 4)  (* error MOVE *)
END UnknownName.
